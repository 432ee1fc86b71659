/* Many hands at once, for studeval/vector. These calls trust the sizes of their arrays. */
#ifndef STUDEVAL_ROWS_H
#define STUDEVAL_ROWS_H

#include "studeval.h"

/* A logged move is one byte: (street - 3) * STUDEVAL_MOVES + action * STUDEVAL_SEATS + seat. */
enum { STUDEVAL_MOVES = 40 };

/* Where the moves of one row's hand are, in the array that all the rows share. */
typedef struct {
    uint64_t first;
    uint32_t count, room;
} studeval_log;

/* What a hand's `matched` was on each street so far. */
typedef struct {
    int64_t matched[STUDEVAL_STREETS];
} studeval_streets;

/* A tally of a log, which is brought up to date only when an observation needs it. */
typedef struct {
    uint64_t key;      /* updated only here, since keeping it in each play costs time */
    uint32_t followed; /* how many moves it has counted */
    uint32_t ends[STUDEVAL_STREETS]; /* where each street's moves end, or 0 if it has had none */
    uint32_t wagers[STUDEVAL_STREETS][STUDEVAL_SEATS];
} studeval_observer;

/* A log that is full moves to the unused end of the shared array, and gets twice the room. */
typedef struct {
    uint64_t used, needed; /* the length in use, and that needed once every full log has moved */
} studeval_space;

typedef struct {
    const studeval_table *table;
    uint64_t seed, first_row; /* the rows may be a part of a longer batch */
    size_t size;
    studeval_space *space;
    uint8_t *moves;
    /* By row: */
    studeval_play *plays;
    uint8_t *legal;  /* a copy of each play's, so that a scan need not load the plays */
    uint64_t *deals; /* how many hands it has had */
    uint64_t *fixed; /* the set of cards that the caller chose for its hand */
    studeval_log *logs;
    studeval_streets *streets;
    studeval_observer *observers; /* NULL until the batch is first observed or viewed */
} studeval_plays;

/* Starts a hand in every row that is over, from its own shuffle. `cards` is NULL, or has seven for
 * each seat, with -1 for one from the shuffle. A stride is the distance from one row's numbers to
 * the next's. Returns `size` on success. If one of those rows has invalid stacks or cards, returns
 * the first such row and changes nothing. */
size_t studeval_deal_rows(const studeval_plays *rows, const int64_t *stacks, size_t stacks_stride,
                          const int8_t *cards, size_t cards_stride);

/* Plays one action in each of the `chosen` rows, or in every row if that is NULL, and returns
 * `count`. If an action is illegal, or its row is repeated or does not exist, returns the index of
 * the first such action and changes nothing. With `chosen`, `is_taken` has a 0 for each row. */
size_t studeval_act_rows(const studeval_plays *rows, const int64_t *actions, const int64_t *chosen,
                         size_t count, uint8_t *is_taken);

/* Each fills an array with a line for every row. */
void studeval_legal_rows(const studeval_plays *rows, uint8_t *is_legal);
void studeval_payoffs_rows(const studeval_plays *rows, int64_t *payoffs);
void studeval_stacks_rows(const studeval_plays *rows, int64_t *stacks);

/* Where the parts of an observation start. studeval/vector/observation.py lays them out. */
typedef struct {
    size_t down, community, street, pot, to_call, seats, seventh, position, turns, size;
    size_t in_hand, to_act, stack, put_in, wagers, seat_size; /* within a seat's block */
    size_t turns_kept;
} studeval_offsets;

typedef struct {
    studeval_offsets at;
    size_t seats;
    double big_bet;
} studeval_observation;

/* Writes each actor's observation, or zeros for a row that is over. */
void studeval_observe_rows(const studeval_plays *rows, const studeval_observation *form,
                           float *vectors);

/* All that a row's actor may know. Its moves are stored separately. */
typedef struct {
    studeval_play play; /* with 255 for each card that the actor has not seen */
    int64_t raise_to;
    studeval_log log;
    studeval_streets streets;
    studeval_observer observer;
} studeval_view;

/* Fills in a view of each chosen row, none of which may be over. Their logs are still the rows'. */
void studeval_view_rows(const studeval_plays *rows, const int64_t *chosen, size_t count,
                        studeval_view *views);

/* Moves the views' logs from one array to another, where they lie end to end. */
void studeval_copy_logs(studeval_view *views, size_t count, const uint8_t *from, uint8_t *to);

/* Makes each `repeats` rows in turn a resample of the next view. Their logs must have the room. */
void studeval_resample_views(const studeval_plays *rows, const studeval_view *views,
                             const uint8_t *moves, size_t repeats);

void studeval_observe_views(const studeval_view *views, size_t count, const uint8_t *moves,
                            const studeval_observation *form, float *vectors);

/* Writes the tight bot's action in each view. `steps` has the size of a bet on each street. */
void studeval_tight_views(const studeval_view *views, size_t count, studeval_game game,
                          const int64_t *steps, int64_t *actions);

#endif
