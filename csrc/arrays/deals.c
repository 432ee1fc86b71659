/* Checks, pays and samples arrays that have one deal of several seats in each row. */
#include "arrays/arrays.h"
#include "equity/ring.h"
#include "table/pay.h"

typedef struct {
    uint64_t cards[STUDEVAL_SEATS], community, seen; /* sets */
    size_t known[STUDEVAL_SEATS], dead;              /* how many */
    unsigned live;
    int has_bad_card, has_duplicate;
} checked_row;

/* Converts some cards to a set, and counts them. */
static inline uint64_t take(checked_row *d, const int64_t *cards, size_t width, size_t *count) {
    uint64_t set = 0, twice = 0;
    size_t taken = 0;
    int is_bad = 0;
    for (size_t i = 0; i < width; i++) {
        uint64_t bit = (uint64_t)(cards[i] >= 0) << (cards[i] & 63);
        is_bad |= (cards[i] < -1) | (cards[i] >= STUDEVAL_DECK);
        twice |= set & bit;
        set |= bit;
        taken += cards[i] >= 0;
    }
    d->has_bad_card |= is_bad;
    d->has_duplicate |= twice || d->seen & set;
    d->seen |= set;
    *count = taken;
    return set;
}

static inline checked_row read_row(const studeval_deals *deals, size_t row) {
    checked_row d = {.live = 0};
    size_t shared;
    for (size_t seat = 0, at = row * deals->seats; seat < deals->seats; seat++, at++) {
        d.cards[seat] = take(&d, deals->cards + at * deals->width, deals->width, &d.known[seat]);
        d.live |= (unsigned)(!deals->live || deals->live[at]) << seat;
    }
    if (deals->community)
        d.community = take(&d, deals->community + row, 1, &shared);
    if (deals->dead_width)
        take(&d, deals->dead + row * deals->dead_width, deals->dead_width, &d.dead);
    return d;
}

static inline studeval_status fault_of(const checked_row *d) {
    if (d->has_bad_card)
        return STUDEVAL_BAD_CARD;
    return d->has_duplicate ? STUDEVAL_DUPLICATE_CARD : d->live ? STUDEVAL_OK : STUDEVAL_BAD_SEAT;
}

static inline studeval_status settle_row(const studeval_deals *deals, size_t row,
                                         const studeval_house *house, const int64_t *put_in,
                                         uint64_t most_chips, int64_t *payouts) {
    const checked_row d = read_row(deals, row);
    const int is_contested = (d.live & (d.live - 1)) != 0;
    int64_t chips[STUDEVAL_SEATS];
    uint64_t total = 0;
    int has_bad_chips = 0, has_bad_count = 0;
    for (size_t seat = 0; seat < deals->seats; seat++) {
        size_t playing = d.known[seat] + (d.community != 0);
        total += (uint64_t)(chips[seat] = put_in[seat]);
        has_bad_chips |= (chips[seat] < 0) | (total > most_chips);
        has_bad_count |= is_contested & (int)(d.live >> seat) & (playing < 5 || playing > 7);
    }
    if (fault_of(&d))
        return fault_of(&d);
    if (has_bad_chips | has_bad_count)
        return has_bad_chips ? STUDEVAL_BAD_CHIPS : STUDEVAL_BAD_COUNT;
    studeval_pay(house, deals->seats, chips, d.live, d.cards, d.community, payouts);
    return STUDEVAL_OK;
}

size_t studeval_settle_rows(const studeval_deals *deals, const studeval_house *house,
                            const int64_t *put_in, int64_t *payouts) {
    const uint64_t most_chips = UINT64_C(1) << STUDEVAL_CHIP_BITS;
    for (size_t row = 0, at = 0; row < deals->rows; row++, at += deals->seats)
        if (settle_row(deals, row, house, put_in + at, most_chips, payouts + at))
            return row;
    return deals->rows;
}

studeval_status studeval_settle(const studeval_table *table, const int64_t *put_in,
                                const int8_t *cards, unsigned live, int community,
                                int64_t *payouts) {
    const int64_t shared = community;
    int64_t wide[STUDEVAL_SEATS * STUDEVAL_MOST_CARDS];
    uint8_t is_live[STUDEVAL_SEATS];
    const studeval_deals deals = {1,       table->seats, STUDEVAL_MOST_CARDS, 0, wide, is_live,
                                  &shared, NULL};
    for (size_t i = 0; i < (size_t)table->seats * STUDEVAL_MOST_CARDS; i++)
        wide[i] = cards[i];
    if (live >> table->seats)
        return STUDEVAL_BAD_SEAT;
    for (size_t seat = 0; seat < STUDEVAL_SEATS; seat++)
        is_live[seat] = live >> seat & 1;
    return settle_row(&deals, 0, &table->house, put_in, STUDEVAL_MOST_CHIPS, payouts);
}

/* Works out who draws how many cards, as studeval/odds/spot.py does. Returns whether the deck has
 * them. */
static int lay_out(const studeval_deals *deals, size_t row, const checked_row *d, size_t burns,
                   studeval_plain_spot *spot) {
    size_t gone = d->dead, sevenths = 0;
    spot->deck = STUDEVAL_EVERY_CARD & ~d->seen;
    for (size_t seat = 0; seat < deals->seats; seat++) {
        const int64_t *cards = deals->cards + (row * deals->seats + seat) * deals->width;
        size_t dealt = deals->width; /* a folded seat had every card up to its last known one */
        while (dealt && cards[dealt - 1] < 0)
            dealt--;
        sevenths += dealt == STUDEVAL_MOST_CARDS;
        if (d->live >> seat & 1) {
            spot->named[spot->seats] = d->cards[seat] | d->community;
            spot->draws[spot->seats++] = STUDEVAL_MOST_CARDS - d->known[seat];
        } else {
            gone += dealt;
        }
    }
    const size_t before_seventh = gone + STUDEVAL_SEVENTH * spot->seats;
    const int is_short = !sevenths && before_seventh + spot->seats + burns > STUDEVAL_DECK;
    if (!is_short && !d->community)
        return before_seventh + spot->seats <= STUDEVAL_DECK;
    if (sevenths || before_seventh + 1 > STUDEVAL_DECK)
        return 0;
    for (size_t seat = 0; seat < spot->seats; seat++)
        spot->draws[seat]--;
    spot->shared = !d->community;
    return 1;
}

size_t studeval_sample_rows(const studeval_deals *deals, studeval_game game, size_t burns,
                            uint64_t seed, const int64_t *streams, uint64_t piece, size_t samples,
                            studeval_sums *sums) {
    for (size_t row = 0; row < deals->rows; row++) {
        const checked_row d = read_row(deals, row);
        studeval_plain_spot spot = {.game = game};
        studeval_sums of_live[STUDEVAL_SEATS] = {{1, STUDEVAL_WHOLE_POT, 1, 1, 0}}, *next = of_live;
        if (fault_of(&d) || (!lay_out(deals, row, &d, burns, &spot) && spot.seats > 1))
            return row;
        if (!samples)
            continue;
        const uint64_t random =
            studeval_stream(studeval_stream(seed, (uint64_t)streams[row]), piece);
        if (spot.seats > 1)
            studeval_sample_plain(&spot, random, samples, of_live);
        for (size_t seat = 0; seat < deals->seats; seat++)
            *sums++ = d.live >> seat & 1 ? *next++ : (studeval_sums){.deals = 1};
    }
    return deals->rows;
}
