/* Scores only the live hands of an array, by gathering them for the batch kernel. */
#include <string.h>

#include "arrays/arrays.h"

enum { STUDEVAL_GATHERED = 512 }; /* rows at a time */

static size_t studeval_score_gathered(const uint8_t *cards, const uint8_t *live, size_t rows,
                                      size_t count, int game, int kernel, uint16_t *high,
                                      uint16_t *low) {
    uint8_t hands[STUDEVAL_GATHERED * STUDEVAL_MOST_CARDS];
    uint16_t chosen[STUDEVAL_GATHERED], highs[STUDEVAL_GATHERED], lows[STUDEVAL_GATHERED];
    size_t found = 0, scored;
    for (size_t row = 0; row < rows; row++) { /* with no branch, since folds cannot be predicted */
        chosen[found] = (uint16_t)row;
        found += live[row] != 0;
    }
    memset(high, 0, rows * sizeof *high);
    memset(low, 0, rows * sizeof *low);
    if (!found)
        return rows;
    for (size_t i = 0; i < found; i++) { /* two moves that overlap copy five to seven cards */
        const uint8_t *hand = cards + chosen[i] * count;
        memcpy(hands + i * count, hand, 4);
        memcpy(hands + i * count + count - 4, hand + count - 4, 4);
    }
    studeval_evaluate_many(hands, found, count, (studeval_game)game, (studeval_kernel)kernel, highs,
                           lows, &scored);
    for (size_t i = 0; i < scored; i++)
        high[chosen[i]] = highs[i], low[chosen[i]] = lows[i];
    return scored < found ? chosen[scored] : rows;
}

size_t studeval_evaluate_rows(const uint8_t *cards, const uint8_t *live, size_t rows, size_t count,
                              int game, int kernel, uint16_t *high, uint16_t *low) {
    size_t done = 0;
    if (!live)
        studeval_evaluate_many(cards, rows, count, (studeval_game)game, (studeval_kernel)kernel,
                               high, low, &done);
    while (live && done < rows) {
        const size_t part = rows - done < STUDEVAL_GATHERED ? rows - done : STUDEVAL_GATHERED;
        const size_t scored = studeval_score_gathered(cards + done * count, live + done, part,
                                                      count, game, kernel, high + done, low + done);
        done += scored;
        if (scored < part)
            break;
    }
    return done;
}
