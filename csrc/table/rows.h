/* Many hands at once, for studeval/vector. These calls trust the sizes of their arrays. */
#ifndef STUDEVAL_ROWS_H
#define STUDEVAL_ROWS_H

#include "studeval.h"

typedef struct {
    const studeval_table *table;
    uint64_t seed;
    size_t size, most_moves;
    /* By row: */
    studeval_play *plays;
    uint8_t *legal;  /* a copy of each play's, so that a scan need not load the plays */
    uint64_t *deals; /* how many hands it has had */
    uint16_t *move_counts;
    uint8_t *moves; /* `most_moves` a row, each action * STUDEVAL_SEATS + seat */
} studeval_plays;

/* The whole shuffle that each of `count` rows has after so many `deals`. */
void studeval_shuffle_rows(uint64_t seed, uint64_t first_row, size_t count, uint64_t deals,
                           uint8_t *decks);

/* Starts a hand in every row that is over: from its own shuffle, or from one of `decks`. */
studeval_status studeval_deal_rows(const studeval_plays *rows, const uint8_t *decks);

/* Returns the first row whose action is illegal and changes nothing, or plays and returns `size`.
 */
size_t studeval_act_rows(const studeval_plays *rows, const int64_t *actions);

/* Each fills an array with a line for every row. */
void studeval_legal_rows(const studeval_plays *rows, uint8_t *is_legal);
void studeval_pay_rows(const studeval_plays *rows, int64_t *payoffs);

/* Where the parts of an observation start. studeval/vector/observation.py lays them out. */
typedef struct {
    size_t down, community, street, pot, to_call, seats, seventh, position, turns, size;
    size_t in_hand, to_act, stack, put_in, wagers, seat_size; /* within a seat's block */
    size_t turns_kept;
} studeval_observation;

/* A row that is over has no actor, and is all 0. */
void studeval_observe_rows(const studeval_plays *rows, const studeval_observation *layout,
                           const double *stacks, double big_bet, float *vectors);

#endif
