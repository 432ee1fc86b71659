/* Helpers that are shared by exact counting and sampling. */
#ifndef STUDEVAL_EQUITY_COMMON_H
#define STUDEVAL_EQUITY_COMMON_H

#include "cards.h"
#include "equity/equity.h"
#include "scoring/tables.h"

/* Lists a set's cards in ascending order and returns how many there are. */
static inline size_t studeval_list_cards(uint64_t cards, uint8_t list[STUDEVAL_DECK]) {
    size_t count = 0;
    for (; cards; cards &= cards - 1)
        list[count++] = (uint8_t)studeval_lowest_bit(cards);
    return count;
}

/* Orders a score as the kernels compare it: `high` is the half that every hand has, and `low` the
 * half that may split the pot with it. So in a game with no high, the low moves up. */
static inline studeval_score studeval_main_half_first(studeval_score score, studeval_game game) {
    studeval_score only_low = {score.low, 0};
    return studeval_games[game].plays_high ? score : only_low;
}

/* The worst score that the second of those halves can have, if it is not 0. */
static inline int studeval_worst_second(studeval_game game) {
    return studeval_games[game].plays_high ? studeval_games[game].worst_low : STUDEVAL_HIGH_ONLY;
}

/* Estimates the variance of a sample's mean share, in whole pots. Its independent parts are deals,
 * rings or chains. For deals and rings, it is on average at least the true variance.
 *
 * The parts' spread is widened as in Student's t, and one of the `deals` is added for a rare
 * outcome that the sample may have missed. With fewer than four parts, the spread is too uncertain
 * for that. It falls short by one part's variance on average, so the largest possible one is added
 * instead. That is a quarter, because a part's mean share is from 0 to 1. */
static inline double studeval_variance(const studeval_subtotal *sums, double deals) {
    const double *const squares = sums->squares;
    const double parts = sums->weight * sums->weight / squares[0];
    const double mean = sums->shares / sums->weight, pots = sums->weight * STUDEVAL_WHOLE_POT;
    const double deviations = squares[2] - 2 * mean * squares[1] + mean * mean * squares[0];
    const double spread = deviations > 0 ? deviations / pots / pots : 0;
    if (parts < 4)
        return spread + 0.25 / (parts * parts);
    return spread * parts / (parts - 3) + 1 / (deals * deals);
}

#endif
