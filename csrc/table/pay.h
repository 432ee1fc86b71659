/* Computes payouts, both for hands played in C and for arrays of showdowns. */
#ifndef STUDEVAL_PAY_H
#define STUDEVAL_PAY_H

#include "cards.h"

enum { STUDEVAL_CHIP_BITS = 61 }; /* the chips of a hand may total 2 to this power */

/* Writes each seat's payout, including uncalled chips. `live` has a bit for each seat still in.
 * `cards` and `community` are sets of cards, and if several seats are live, each must have five to
 * seven in all. The chips put in may total at most 2^61. */
void studeval_pay(const studeval_house *house, size_t seats, const int64_t *put_in, unsigned live,
                  const uint64_t *cards, uint64_t community, int64_t *payouts);

#endif
