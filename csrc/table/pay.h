/* Computes payouts, both for hands played in C and for arrays of showdowns. */
#ifndef STUDEVAL_PAY_H
#define STUDEVAL_PAY_H

#include "arrays/arrays.h"

static inline int64_t studeval_lesser(int64_t a, int64_t b) { return a < b ? a : b; }

/* Gives each seat's payout, uncalled chips included. `live` has a bit for each seat still in. If
 * there are several, their `cards` and the `community` card, all sets, must make hands of five to
 * seven. The chips put in may total 2^61. */
void studeval_pay(const studeval_house *house, size_t seats, const int64_t *put_in, unsigned live,
                  const uint64_t *cards, uint64_t community, int64_t *payouts);

#endif
