/* Picks a holding from each range, so that no two share a card. Ranges that seldom fit together are
 * picked from a list of steps, or in chains. equity.h describes both. */
#ifndef STUDEVAL_PICKING_H
#define STUDEVAL_PICKING_H

#include "equity/tallying.h"
#include "random.h"

/* Returns the index of a holding, chosen by its weight. */
static inline uint32_t pick_holding(const studeval_holdings *range, uint64_t *random) {
    uint64_t point = studeval_random(random) >> (64 - STUDEVAL_WEIGHT_BITS);
    size_t index = (size_t)(point * range->size >> STUDEVAL_WEIGHT_BITS);
    if (range->totals)
        for (index = range->guide[index]; range->totals[index] <= point;)
            index++;
    return (uint32_t)index;
}

enum { RUN = 32 }; /* deals at a time, to keep the stack small */

/* One range's holdings for a run of deals. */
typedef struct {
    uint64_t cards[RUN];
    uint32_t index[RUN];
} run;

/* Picks a holding from each listed range by following the spot's steps, so that they always fit.
 * Adds their cards to `used`, and returns how many ranges are listed. */
static inline size_t follow_steps(const studeval_spot *spot, uint64_t *random, run *runs,
                                  size_t deal, uint64_t *used) {
    const studeval_step *step = spot->steps;
    size_t r = 0;
    for (; r < spot->range_count && step->first < step->end; r++) {
        const uint64_t point = studeval_random(random) >> (64 - STUDEVAL_WEIGHT_BITS);
        size_t count = step->end - step->first;
        for (step = spot->steps + step->first; count > 1; count -= count / 2)
            step += step[count / 2 - 1].total <= point ? count / 2 : 0;
        runs[r].cards[deal] = spot->ranges[r].holdings[runs[r].index[deal] = step->holding];
        *used |= runs[r].cards[deal];
    }
    return r;
}

/* Picks a holding from every range, and returns whether they share no card. A clash discards every
 * pick, because redrawing only one seat would favour the seats before it. */
static inline int pick_holdings(const studeval_spot *spot, uint64_t *random, run *runs,
                                size_t deal) {
    uint64_t used = 0, clash = 0;
    const size_t listed = spot->steps ? follow_steps(spot, random, runs, deal, &used) : 0;
    for (size_t r = listed; r < spot->range_count; r++) {
        const studeval_holdings *range = &spot->ranges[r];
        const uint32_t index = pick_holding(range, random);
        const uint64_t holding = runs[r].cards[deal] = range->holdings[index];
        runs[r].index[deal] = index;
        clash |= used & holding;
        used |= holding;
    }
    return !clash;
}

/* A chain's current deal. */
typedef struct {
    uint32_t picks[STUDEVAL_DECK]; /* by range: the index of its holding */
    uint64_t used;                 /* the cards of all those holdings */
    double weight; /* 0 if some range had nothing left, and then the picks mean nothing */
} chain;

/* Returns a holding's proposal, or 0 if it has a card that is already used. */
static inline uint64_t proposal_left(const studeval_holdings *range, size_t index, uint64_t used) {
    return range->proposals[index] & -(uint64_t)!(range->holdings[index] & used);
}

static inline double uniform(uint64_t *random) {
    return (double)(studeval_random(random) >> 11) * 0x1p-53;
}

/* Picks a holding that has no used card, and returns the total of all such holdings' proposals. */
static uint64_t pick_unused(const studeval_holdings *range, uint64_t used, uint64_t *random,
                            uint32_t *pick) {
    uint64_t total = 0, in_chosen = 0;
    size_t chosen = 0;
    for (size_t first = 0; first < range->size; first += STUDEVAL_BUNCH) {
        const size_t end =
            first + STUDEVAL_BUNCH < range->size ? first + STUDEVAL_BUNCH : range->size;
        uint64_t in_bunch = 0;
        if (range->in_common[first / STUDEVAL_BUNCH] & used)
            continue;
        for (size_t index = first; index < end; index++)
            in_bunch += proposal_left(range, index, used);
        total += in_bunch;
        if (uniform(random) * (double)total < (double)in_bunch) /* reservoir sampling */
            chosen = first, in_chosen = in_bunch;
    }
    if (total)
        for (uint64_t point = (uint64_t)(uniform(random) * (double)in_chosen);
             point >= proposal_left(range, chosen, used);)
            point -= proposal_left(range, chosen++, used);
    *pick = (uint32_t)chosen;
    return total;
}

static void start_chain(const studeval_spot *spot, uint64_t *random, chain *c) {
    *c = (chain){.weight = spot->scale};
    for (size_t r = 0; r < spot->range_count && c->weight; r++) {
        const studeval_holdings *range = &spot->ranges[r];
        const uint64_t total = pick_unused(range, c->used, random, &c->picks[r]);
        c->weight *=
            range->weights[c->picks[r]] * (double)total / (double)range->proposals[c->picks[r]];
        c->used |= range->holdings[c->picks[r]];
    }
}

/* Picks each range again in turn, and keeps the new holding if it fits with the others. */
static inline void move_chain(const studeval_spot *spot, uint64_t *random, chain *c) {
    for (size_t r = 0; r < spot->range_count; r++) {
        const studeval_holdings *range = &spot->ranges[r];
        const uint32_t pick = pick_holding(range, random);
        const uint64_t others = c->used ^ range->holdings[c->picks[r]];
        c->picks[r] = range->holdings[pick] & others ? c->picks[r] : pick;
        c->used = others | range->holdings[c->picks[r]];
    }
}

#endif
