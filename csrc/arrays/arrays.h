/* Functions over NumPy arrays. They check every card, but trust the sizes of the arrays. Each
 * returns how many rows it finished, which is the index of the first bad row. Python then raises
 * the error. */
#ifndef STUDEVAL_ARRAYS_H
#define STUDEVAL_ARRAYS_H

#include "equity/equity.h"

/* As studeval_evaluate_many, but a row that is not `live` is not read, and scores 0. `live` may be
 * NULL if all are. The other arguments are trusted. */
size_t studeval_evaluate_rows(const uint8_t *cards, const uint8_t *live, size_t rows, size_t count,
                              int game, int kernel, uint16_t *high, uint16_t *low);

/* Writes the cards of each mask's bits, the lowest first, padded to seven with -1. A mask is bad if
 * it has more than seven bits, or one outside `known_bits`. */
size_t studeval_unpack_masks(const uint64_t *masks, size_t rows, uint64_t known_bits,
                             const int8_t *card_of_bit, int8_t *cards);

/* For one half of a scored hand, these return the ranks that play, in four bits each, and the cards
 * that play, in a byte each. The most significant is in the lowest bits. */
uint32_t studeval_five_ranks(size_t score, int is_low);
uint64_t studeval_pick_five(const uint8_t *cards, size_t count, size_t score, int is_low);

/* Writes five cards per row for each half, or five of -1 for a half that scores 0. */
size_t studeval_best_five_rows(const uint8_t *cards, size_t rows, size_t count, studeval_game game,
                               uint8_t *high, uint8_t *low);

/* Python's rank_board, which ranks a single card by who must bring it in. Cards are packed and a
 * status is negated, as for studeval_evaluate_packed. */
int32_t studeval_rank_board_packed(uint64_t cards, size_t count, studeval_game game);

/* Arrays with one deal of several seats in each row. A card of -1 is absent or unknown. */
typedef struct {
    size_t rows, seats, width, dead_width;
    const int8_t *cards;     /* `width` for each seat */
    const uint8_t *live;     /* whether each seat is in the hand, or NULL if all are */
    const int8_t *community; /* one for each row, or NULL */
    const int8_t *dead;      /* `dead_width` for each row */
} studeval_deals;

size_t studeval_settle_rows(const studeval_deals *deals, const studeval_house *house,
                            const int64_t *put_in, int64_t *payouts);

/* The same from each seat's scores. `low` may be NULL. */
size_t studeval_settle_scored_rows(const studeval_house *house, size_t rows, size_t seats,
                                   const int64_t *put_in, const uint16_t *high, const uint16_t *low,
                                   const uint8_t *live, int64_t *payouts);

/* Writes the sums over at least `samples` deals for each seat of each row. Seventh street needs
 * `burns` extra cards. The deals depend only on the seed, the row's stream and `piece`. If
 * `samples` is 0, this only checks the rows. */
size_t studeval_sample_rows(const studeval_deals *deals, studeval_game game, size_t burns,
                            uint64_t seed, const int64_t *streams, uint64_t piece, size_t samples,
                            studeval_sums *sums);

#endif
