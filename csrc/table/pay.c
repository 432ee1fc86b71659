/* Pays a hand: the uncalled bet, side pots, rake, split halves and odd chips. This mirrors
 * studeval/table/pots.py, and the tests check that the two agree under every option. */
#include "table/pay.h"

#include "cards.h"

void studeval_score_seats(const studeval_showdown *showdown, unsigned chosen, uint16_t *high,
                          uint16_t *low) {
    const studeval_hand shared = studeval_add_cards(studeval_empty_hand(), showdown->community);
    for (; chosen; chosen &= chosen - 1) {
        const unsigned seat = studeval_lowest_bit(chosen);
        const studeval_score score =
            studeval_score_hand(studeval_add_cards(shared, showdown->cards[seat]),
                                (studeval_game)showdown->house->game);
        high[seat] = score.high, low[seat] = score.low;
    }
}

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

/* The seats that share the best score, or none if that is 0. It visits every seat and does not
 * branch, because neither the rivals nor the winners can be predicted. */
STUDEVAL_INLINE unsigned studeval_winners(const uint16_t *scores, size_t seats, unsigned rivals) {
    unsigned winners = 0, best = 1;
    for (size_t seat = 0; seat < seats; seat++) {
        const unsigned score = scores[seat] & (0u - (rivals >> seat & 1));
        winners = (winners & (0u - (score <= best))) | (unsigned)(score >= best) << seat;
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
    if (!showdown->cards || showdown->house->odd_chip == STUDEVAL_BY_POSITION)
        return STUDEVAL_SEATS - seat;
    if (showdown->house->odd_chip == STUDEVAL_BY_BEST_FIVE)
        return studeval_playing_cards(showdown, seat, is_low);
    const uint64_t cards = showdown->cards[seat];
    return is_low ? STUDEVAL_DECK - studeval_lowest_bit(studeval_aces_low(cards)) : cards;
}

STUDEVAL_APART void studeval_share_tie(const studeval_showdown *showdown, int64_t chips,
                                       unsigned winners, int is_low, int64_t *payouts) {
    const int64_t ways = studeval_count_bits(winners), odd_chips = chips % ways;
    uint64_t claims[STUDEVAL_SEATS] = {0};
    for (unsigned left = winners; odd_chips && left; left &= left - 1)
        claims[studeval_lowest_bit(left)] =
            studeval_claim(showdown, studeval_lowest_bit(left), is_low);
    for (unsigned left = winners; left; left &= left - 1) {
        unsigned seat = studeval_lowest_bit(left), ahead = 0;
        for (size_t other = 0; other < STUDEVAL_SEATS; other++)
            ahead += claims[other] > claims[seat];
        payouts[seat] += chips / ways + (ahead < odd_chips);
    }
}

STUDEVAL_INLINE void studeval_award(const studeval_showdown *showdown, int64_t chips,
                                    unsigned winners, int is_low, int64_t *payouts) {
    if (winners & (winners - 1))
        studeval_share_tie(showdown, chips, winners, is_low, payouts);
    else /* a half that nobody wins has no chips, which seat 0 may as well take */
        payouts[studeval_lowest_bit(winners | !winners)] += chips;
}

/* Each pot is decided among its own players, whatever lows there are in other pots. A player who is
 * alone in a pot needs no hand. Returns whether anybody won it. */
STUDEVAL_INLINE int studeval_decide(const studeval_showdown *showdown, size_t seats, int64_t chips,
                                    unsigned rivals, int64_t *payouts) {
    const unsigned alone = rivals & (0u - !(rivals & (rivals - 1)));
    const unsigned high = studeval_winners(showdown->high, seats, rivals) | alone;
    const unsigned low = studeval_winners(showdown->low, seats, rivals);
    const int64_t half =
        chips / 2 & -(int64_t)((low != 0) & (low != high)); /* the odd chip is high */
    const int64_t for_low = high ? half : chips;
    studeval_award(showdown, chips - for_low, high, 0, payouts);
    studeval_award(showdown, for_low, low, 1, payouts);
    return high || low;
}

/* Pays a pot for each distinct total of the players still in, the main pot first. */
STUDEVAL_INLINE int studeval_decide_each(const studeval_showdown *showdown, size_t seats,
                                         const int64_t *called, int64_t total, int64_t *payouts) {
    int is_won = 1;
    int64_t paid = 0;
    for (unsigned live = showdown->live; live;) {
        int64_t level = INT64_MAX, so_far = 0;
        unsigned above = 0;
        for (size_t seat = 0; seat < seats; seat++) /* a folded seat counts as INT64_MAX */
            level = studeval_lesser(level,
                                    called[seat] | (INT64_MAX & ((int64_t)(live >> seat & 1) - 1)));
        for (size_t seat = 0; seat < seats; seat++) {
            so_far += studeval_lesser(called[seat], level);
            above |= (unsigned)(called[seat] > level) << seat;
        }
        so_far = above & live ? so_far : total; /* folded chips above the top join the last pot */
        so_far -= studeval_rake(showdown->house, so_far);
        is_won &= studeval_decide(showdown, seats, so_far - paid, live, payouts);
        paid = so_far;
        live &= above;
    }
    return is_won;
}

STUDEVAL_INLINE int studeval_pay_seats(const studeval_showdown *showdown, size_t seats,
                                       const int64_t *put_in, int64_t *payouts) {
    const unsigned live = showdown->live;
    int64_t called[STUDEVAL_SEATS], largest = 0, second = 0, total = 0;
    unsigned short_of_it = 0; /* the seats that put in less than `second` */
    for (size_t seat = 0; seat < seats; seat++) {
        int64_t runner_up = studeval_lesser(put_in[seat], largest);
        second = runner_up > second ? runner_up : second;
        largest = put_in[seat] > largest ? put_in[seat] : largest;
    }
    for (size_t seat = 0; seat < seats; seat++) {
        const int64_t chips = put_in[seat];
        total += called[seat] = studeval_lesser(chips, second);
        payouts[seat] = chips - called[seat];
        short_of_it |= (unsigned)(chips < second) << seat;
    }
    if (live & short_of_it)
        return studeval_decide_each(showdown, seats, called, total, payouts);
    return studeval_decide(showdown, seats, total - studeval_rake(showdown->house, total), live,
                           payouts);
}

studeval_status studeval_pay(const studeval_showdown *showdown, const int64_t *put_in,
                             int64_t *payouts) {
    int is_won;
    switch (showdown->seats) { /* a constant number lets the compiler unroll the loops */
    case 2: is_won = studeval_pay_seats(showdown, 2, put_in, payouts); break;
    case 6: is_won = studeval_pay_seats(showdown, 6, put_in, payouts); break;
    case 8: is_won = studeval_pay_seats(showdown, 8, put_in, payouts); break;
    default: is_won = studeval_pay_seats(showdown, showdown->seats, put_in, payouts);
    }
    return is_won ? STUDEVAL_OK : STUDEVAL_NO_HAND;
}
