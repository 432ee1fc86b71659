/* Stands in for the portable kernel, and prints how many rows were done before it was called. */
#include <stdio.h>

#include "scoring/batch.h"

studeval_status studeval_batch_portable(studeval_batch batch, size_t *row) {
    printf("%zu\n", *row);
    *row = batch.rows;
    return STUDEVAL_OK;
}

int main(void) {
    enum { ROWS = 5000 };
    static uint8_t cards[ROWS * 7];
    static uint16_t high[ROWS], low[ROWS];
    size_t scored;
    for (size_t i = 0; i < sizeof cards; i++)
        cards[i] = i % STUDEVAL_DECK;
    for (size_t count = 5; count <= 7; count++)
        studeval_evaluate_many(cards, ROWS, count, STUDEVAL_STUD8, STUDEVAL_FASTEST, high, low,
                               &scored);
    return 0;
}
