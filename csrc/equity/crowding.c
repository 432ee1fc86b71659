/* Estimates how often each holding is really dealt when several ranges want the same cards.
 *
 * A holding that leaves the other seats more deals comes up more often than its weight suggests.
 * This is belief propagation. Each range in turn weighs its holdings by how available their cards
 * are, and the more the other ranges demand a card, the less available it is. */
#include <string.h>

#include "equity/common.h"

typedef double by_card[STUDEVAL_DECK];

static const double NEVER = 1e-12;   /* keeps a chance of 1 from making a demand infinite */
static const double SETTLED = 1.005; /* the change in an availability that ends the search */

/* Returns how available a card is to range `own`, given the demands of the ranges from `first`. */
static double availability(const studeval_spot *spot, by_card *demands, size_t first, size_t own,
                           size_t card) {
    double demand = 0;
    for (size_t r = first; r < spot->range_count; r++)
        demand += r == own ? 0 : demands[r][card];
    return 1 / (1 + demand);
}

/* Writes each holding's chance, and the chance that each card is `held`. */
static void weigh(const studeval_holdings *range, const by_card available, double *chances,
                  by_card held) {
    double total = 0;
    for (size_t at = 0; at < range->size; total += chances[at++]) {
        chances[at] = range->weights[at];
        for (uint64_t left = range->holdings[at]; left; left &= left - 1)
            chances[at] *= available[studeval_lowest_bit(left)];
    }
    memset(held, 0, sizeof(by_card));
    for (size_t at = 0; at < range->size; at++) {
        chances[at] /= total;
        for (uint64_t left = range->holdings[at]; left; left &= left - 1)
            held[studeval_lowest_bit(left)] += chances[at];
    }
}

void studeval_estimate_chances(const studeval_spot *spot, size_t rounds, double *const *chances) {
    /* By range. A demand is the odds that the range would hold a card if it were free. */
    by_card demands[STUDEVAL_DECK] = {{0}}, available[STUDEVAL_DECK] = {{0}}, held;
    for (int is_moving = 1; is_moving && rounds--;) {
        is_moving = 0;
        for (size_t r = 0; r < spot->range_count; r++) {
            for (size_t card = 0; card < STUDEVAL_DECK; card++) {
                const double was = available[r][card],
                             now = availability(spot, demands, 0, r, card);
                is_moving |= now > SETTLED * was || was > SETTLED * now;
                available[r][card] = now;
            }
            weigh(&spot->ranges[r], available[r], chances[r], held);
            for (size_t card = 0; card < STUDEVAL_DECK; card++) {
                const double free = 1 - held[card] > NEVER ? 1 - held[card] : NEVER;
                const double demand = held[card] / free / available[r][card];
                demands[r][card] = demand < 1 / NEVER ? demand : 1 / NEVER;
            }
        }
    }
    /* A chain sees what the earlier ranges took, so only the later ones need estimating. */
    for (size_t r = 0; r < spot->range_count; r++) {
        for (size_t card = 0; card < STUDEVAL_DECK; card++)
            available[r][card] = availability(spot, demands, r, r, card);
        weigh(&spot->ranges[r], available[r], chances[r], held);
    }
}
