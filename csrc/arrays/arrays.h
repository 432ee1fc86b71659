/* Calls over NumPy's arrays. They check every card, and trust the sizes of the arrays. Each returns
 * how many rows it did, which is the index of the first bad one, and Python says what is wrong. */
#ifndef STUDEVAL_ARRAYS_H
#define STUDEVAL_ARRAYS_H

#include "studeval.h"

/* As studeval_evaluate_many, for NumPy's default integers. */
size_t studeval_evaluate_wide(const int64_t *cards, size_t rows, size_t count, studeval_game game,
                              studeval_kernel kernel, uint16_t *high, uint16_t *low);

/* Five cards a row for each half, or five of -1 where it scores 0. */
size_t studeval_best_five_rows(const uint8_t *cards, size_t rows, size_t count, studeval_game game,
                               uint8_t *high, uint8_t *low);

/* Python's rank_board, which ranks a single card by who must bring it in. Cards are packed and a
 * status is negated, as for studeval_evaluate_packed. */
int32_t studeval_rank_board_packed(uint64_t cards, size_t count, studeval_game game);

/* Rows that are each a table of seats. A card of -1 is none, or one that is not known. */
typedef struct {
    size_t rows, seats, width, dead_width;
    const int8_t *cards;     /* `width` for each seat */
    const uint8_t *live;     /* whether each seat is in the hand */
    const int8_t *community; /* one for each row */
    const int8_t *dead;      /* `dead_width` for each row */
} studeval_deals;

enum { STUDEVAL_CHIP_BITS = 61 }; /* a row's chips may total 2 to this power */

size_t studeval_settle_rows(const studeval_deals *deals, const studeval_house *house,
                            const int64_t *put_in, int64_t *payouts);

/* One seat's sums over deals. A share is in parts of STUDEVAL_WHOLE_POT. */
typedef struct {
    double shares, squares, scoops, is_chance;
} studeval_sums;

/* Gives each seat of each row its sums over `samples` deals, where `burns` more cards are needed
 * for seventh street. The deals depend on the seed, the row's number and the `piece` alone. With no
 * samples, it only checks. */
size_t studeval_sample_rows(const studeval_deals *deals, studeval_game game, size_t burns,
                            uint64_t seed, uint64_t first_row, uint64_t piece, size_t samples,
                            studeval_sums *sums);

#endif
