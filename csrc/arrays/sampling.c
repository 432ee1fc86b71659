/* Samples the equities of arrays that have one deal of several seats in each row. */
#include "arrays/deals.h"
#include "equity/ring.h"

/* Works out who draws how many cards, as studeval/odds/spot.py does. Returns whether the deck has
 * them. */
static int lay_out(const studeval_deals *deals, size_t row, const studeval_checked_deal *d,
                   size_t burns, studeval_plain_spot *spot) {
    size_t gone = d->dead, sevenths = 0;
    spot->deck = STUDEVAL_EVERY_CARD & ~d->seen;
    for (size_t seat = 0; seat < deals->seats; seat++) {
        const int8_t *cards = deals->cards + (row * deals->seats + seat) * deals->width;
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
        studeval_checked_deal d;
        studeval_plain_spot spot = {.game = game};
        studeval_sums of_live[STUDEVAL_SEATS] = {{1, STUDEVAL_WHOLE_POT, 1, 1, 0}}, *next = of_live;
        if (studeval_read_deal(deals, row, &d) ||
            (!lay_out(deals, row, &d, burns, &spot) && spot.seats > 1))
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
