/* Computes payouts, both for hands played in C and for arrays of showdowns. */
#ifndef STUDEVAL_PAY_H
#define STUDEVAL_PAY_H

#include "cards.h"

enum { STUDEVAL_CHIP_BITS = 61 }; /* the chips of a hand may total 2 to this power */

/* All that decides who wins. */
typedef struct {
    const studeval_house *house;
    size_t seats;
    unsigned live;              /* a bit for each seat still in; there must be one */
    const uint16_t *high, *low; /* by seat */
    const uint64_t *cards;      /* each seat's set, or NULL to give odd chips by position */
    uint64_t community;         /* a set */
} studeval_showdown;

/* Scores the `chosen` seats one at a time. Each must have five to seven cards in all. */
void studeval_score_seats(const studeval_showdown *showdown, unsigned chosen, uint16_t *high,
                          uint16_t *low);

/* Writes each seat's payout, including uncalled chips. The chips put in may total at most 2^61. It
 * fails only with STUDEVAL_NO_HAND. */
studeval_status studeval_pay(const studeval_showdown *showdown, const int64_t *put_in,
                             int64_t *payouts);

#endif
