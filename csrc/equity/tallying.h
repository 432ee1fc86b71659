/* Helpers for filling in tallies, which only the C that is used from Python does. */
#ifndef STUDEVAL_TALLYING_H
#define STUDEVAL_TALLYING_H

#include "equity/common.h"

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
