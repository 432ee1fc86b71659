/* The batch kernel that runs everywhere: a row at a time. */
#include "scoring/batch.h"

STUDEVAL_INLINE studeval_status studeval_score_rows(studeval_batch batch, size_t count,
                                                    size_t *first) {
    studeval_status status = STUDEVAL_OK;
    size_t row = *first;
    for (; row < batch.rows; row++) {
        studeval_score score;
        if ((status = studeval_score_cards(batch.cards + row * count, count, batch.game, &score)))
            break;
        batch.high[row] = score.high;
        batch.low[row] = score.low;
    }
    *first = row;
    return status;
}

studeval_status studeval_batch_portable(studeval_batch batch, size_t *row) {
    /* A constant count lets the compiler unroll the loop over a row's cards. */
    switch (batch.count) {
    case 5: return studeval_score_rows(batch, 5, row);
    case 6: return studeval_score_rows(batch, 6, row);
    default: return studeval_score_rows(batch, 7, row);
    }
}
