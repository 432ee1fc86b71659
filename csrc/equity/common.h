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

/* Razz has a single pot, like stud, so its low is stored as the high. */
static inline studeval_score studeval_contest(studeval_score score, studeval_game game) {
    studeval_score razz = {score.low, 0};
    return game == STUDEVAL_RAZZ ? razz : score;
}

/* Adds to the kinds of high and of low that a seat ends with. */
static inline void studeval_tally_hand(studeval_tally *tally, studeval_score contest,
                                       studeval_game game, double weight) {
    const uint16_t low = game == STUDEVAL_RAZZ ? contest.high : contest.low;
    size_t top = 0;
    if (game != STUDEVAL_RAZZ)
        tally->categories[studeval_category(contest.high)] += weight;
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

static inline int studeval_share(int high_ways, int low_ways) {
    return studeval_high_share(high_ways, low_ways) + studeval_low_share(low_ways);
}

#endif
