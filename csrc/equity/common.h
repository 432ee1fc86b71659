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

/* Adds to the kinds of high and of low that a seat ends with. The main half comes first. */
static inline void studeval_tally_hand(studeval_tally *tally, studeval_score halves,
                                       studeval_game game, double weight) {
    const uint16_t low = studeval_games[game].plays_high ? halves.low : halves.high;
    size_t top = 0;
    if (studeval_games[game].plays_high)
        tally->categories[studeval_category(halves.high)] += weight;
    for (size_t i = 0; low && i < STUDEVAL_LOW_TOPS; i++)
        top += low < studeval_low_floors[i];
    tally->lows[top] += low ? weight : 0;
}

static inline void studeval_add_deals(studeval_subtotal *subtotal, double weight, double shares) {
    subtotal->weight += weight;
    subtotal->shares += shares;
}

static inline int studeval_is_community(const studeval_holdings *range) {
    return (range->seats & (range->seats - 1)) != 0;
}

static inline int studeval_parts(int high_ways, int low_ways) {
    return studeval_high_parts(high_ways, low_ways) + studeval_low_parts(low_ways);
}

#endif
