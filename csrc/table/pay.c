/* Pays a hand: the uncalled bet, side pots, rake, split halves and odd chips. This mirrors
 * studeval/table/pots.py, and the tests check that the two agree under every option. */
#include "table/pay.h"

#include "cards.h"

typedef struct {
    const studeval_house *house;
    const uint64_t *cards;
    uint64_t community;
    uint16_t high[STUDEVAL_SEATS], low[STUDEVAL_SEATS];
    int64_t *payouts;
} studeval_showdown;

/* Returns the rake due on `chips`, rounded down. */
static int64_t studeval_rake(const studeval_house *house, int64_t chips) {
    const int64_t parts = house->rake_numerator, whole = house->rake_denominator;
    int64_t rake = 0, left = 0;
    if (!parts)
        return 0;
    if ((chips | parts) <= INT32_MAX)
        return studeval_lesser(chips * parts / whole, house->rake_cap);
    for (int bit = 61; bit >= 0; bit--) { /* bit by bit, since the product could overflow */
        left = 2 * left + (chips >> bit & 1 ? parts : 0);
        rake = 2 * rake + left / whole;
        left %= whole;
    }
    return studeval_lesser(rake, house->rake_cap);
}

/* The seats that share the best score, or none if that is 0. */
static inline unsigned studeval_winners(const uint16_t *scores, unsigned rivals) {
    unsigned winners = 0, best = 1;
    for (; rivals; rivals &= rivals - 1) {
        unsigned seat = studeval_lowest_bit(rivals), score = scores[seat];
        winners = (score > best ? 0 : winners) | (unsigned)(score >= best) << seat;
        best = score > best ? score : best;
    }
    return winners;
}

/* Renumbers a set of cards so that the aces are the lowest bits. */
static inline uint64_t studeval_aces_low(uint64_t cards) {
    return (cards << STUDEVAL_SUITS | cards >> (STUDEVAL_DECK - STUDEVAL_SUITS)) &
           STUDEVAL_EVERY_CARD;
}

/* The set of a seat's own cards that can be among its best five. */
static uint64_t studeval_playing_cards(const studeval_showdown *showdown, unsigned seat,
                                       int is_low) {
    const uint64_t own = showdown->cards[seat], every = own | showdown->community;
    const uint64_t ace_to_five = (UINT64_C(1) << 5 * STUDEVAL_SUITS) - 1;
    uint64_t playing = 0;
    for (uint64_t five = every; five; five = (five - 1) & every) {
        if (studeval_count_bits(five) != 5)
            continue;
        const studeval_score score = studeval_score_hand(
            studeval_add_cards(studeval_empty_hand(), five), (studeval_game)showdown->house->game);
        const int is_straight =
            studeval_category(score.high) == 4 || studeval_category(score.high) == 8;
        const int is_wheel = is_straight && studeval_aces_low(five) <= ace_to_five;
        if (is_low ? score.low == showdown->low[seat] : score.high == showdown->high[seat])
            playing |= is_low || is_wheel ? studeval_aces_low(five & own) : five & own;
    }
    return playing;
}

/* A sort key that is greatest for the first seat to get an odd chip. Of two sets of cards, the
 * greater is the one with the higher top card. */
static uint64_t studeval_claim(const studeval_showdown *showdown, unsigned seat, int is_low) {
    const uint64_t cards = showdown->cards[seat];
    switch (showdown->house->odd_chip) {
    case STUDEVAL_BY_POSITION: return STUDEVAL_SEATS - seat;
    case STUDEVAL_BY_BEST_FIVE: return studeval_playing_cards(showdown, seat, is_low);
    default: return is_low ? STUDEVAL_DECK - studeval_lowest_bit(studeval_aces_low(cards)) : cards;
    }
}

static void studeval_share_tie(const studeval_showdown *showdown, int64_t chips, unsigned winners,
                               int is_low) {
    const int64_t ways = studeval_count_bits(winners), odd_chips = chips % ways;
    uint64_t claims[STUDEVAL_SEATS] = {0};
    for (unsigned left = winners; odd_chips && left; left &= left - 1)
        claims[studeval_lowest_bit(left)] =
            studeval_claim(showdown, studeval_lowest_bit(left), is_low);
    for (unsigned left = winners; left; left &= left - 1) {
        unsigned seat = studeval_lowest_bit(left), ahead = 0;
        for (size_t other = 0; other < STUDEVAL_SEATS; other++)
            ahead += claims[other] > claims[seat];
        showdown->payouts[seat] += chips / ways + (ahead < odd_chips);
    }
}

static inline void studeval_award(const studeval_showdown *showdown, int64_t chips,
                                  unsigned winners, int is_low) {
    if (winners & (winners - 1))
        studeval_share_tie(showdown, chips, winners, is_low);
    else
        showdown->payouts[studeval_lowest_bit(winners)] += chips;
}

/* Each pot is decided among its own players, whatever lows there are in other pots. */
static void studeval_decide(const studeval_showdown *showdown, int64_t chips, unsigned rivals) {
    unsigned high = studeval_winners(showdown->high, rivals);
    unsigned low = studeval_winners(showdown->low, rivals);
    int64_t for_low = !high ? chips : low && low != high ? chips / 2 : 0; /* the odd chip is high */
    if (high)
        studeval_award(showdown, chips - for_low, high, 0);
    if (for_low)
        studeval_award(showdown, for_low, low, 1);
}

void studeval_pay(const studeval_house *house, size_t seats, const int64_t *put_in, unsigned live,
                  const uint64_t *cards, uint64_t community, int64_t *payouts) {
    studeval_showdown showdown = {house, cards, community, {0}, {0}, payouts};
    int64_t called[STUDEVAL_SEATS], largest = 0, second = 0, total = 0;
    unsigned short_of_it = 0; /* the seats that put in less than `second` */
    for (size_t seat = 0; seat < seats; seat++) {
        int64_t runner_up = studeval_lesser(put_in[seat], largest);
        second = runner_up > second ? runner_up : second;
        largest = put_in[seat] > largest ? put_in[seat] : largest;
    }
    for (size_t seat = 0; seat < seats; seat++) {
        total += called[seat] = studeval_lesser(put_in[seat], second);
        payouts[seat] = put_in[seat] - called[seat];
        short_of_it |= (unsigned)(put_in[seat] < second) << seat;
    }
    if (!(live & (live - 1))) {
        payouts[studeval_lowest_bit(live)] += total - studeval_rake(house, total);
        return;
    }

    const studeval_hand shared = studeval_add_cards(studeval_empty_hand(), community);
    for (unsigned left = live; left; left &= left - 1) {
        unsigned seat = studeval_lowest_bit(left);
        studeval_score score = studeval_score_hand(studeval_add_cards(shared, cards[seat]),
                                                   (studeval_game)house->game);
        showdown.high[seat] = score.high;
        showdown.low[seat] = score.low;
    }
    if (!(live & short_of_it)) { /* the usual case: there is no side pot */
        studeval_decide(&showdown, total - studeval_rake(house, total), live);
        return;
    }
    /* A pot for each distinct total of the players still in, the main pot first. */
    for (int64_t paid = 0; live;) {
        int64_t level = INT64_MAX, so_far = 0;
        unsigned above = 0;
        for (size_t seat = 0; seat < seats; seat++)
            level = studeval_lesser(level, live >> seat & 1 ? called[seat] : INT64_MAX);
        for (size_t seat = 0; seat < seats; seat++) {
            so_far += studeval_lesser(called[seat], level);
            above |= (unsigned)(called[seat] > level) << seat;
        }
        so_far = above & live ? so_far : total; /* folded chips above the top join the last pot */
        so_far -= studeval_rake(house, so_far);
        studeval_decide(&showdown, so_far - paid, live);
        paid = so_far;
        live &= above;
    }
}
