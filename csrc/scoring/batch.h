/* What the batch kernels have in common. */
#ifndef STUDEVAL_BATCH_H
#define STUDEVAL_BATCH_H

#include "scoring/checked.h"
#include "scoring/tables.h"

typedef struct {
    const uint8_t *cards;
    size_t rows, count;
    studeval_game game;
    uint16_t *high, *low;
} studeval_batch;

/* Scores from `*row` on. Sets `*row` to the first bad row, or to the end if there is none. */
studeval_status studeval_batch_portable(studeval_batch batch, size_t *row);

/* A vector kernel scores blocks of rows until one has a bad card, and returns the rows done. The
 * portable kernel then finds the bad row. It also scores a batch that cannot fill one vector. */
size_t studeval_batch_neon(studeval_batch batch);
size_t studeval_batch_avx2(studeval_batch batch);

#endif
