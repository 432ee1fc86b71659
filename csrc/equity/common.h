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

#endif
