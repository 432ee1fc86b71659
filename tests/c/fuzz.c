/* libFuzzer's entry to the checked calls: a count, a game, then any bytes as cards. */
#include <assert.h>
#include <stdlib.h>

#include "studeval.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { CLEAN_ROWS = 600 };
    if (size < 3)
        return 0;
    size_t count = data[0] % 9, scored[2];
    studeval_game game = (studeval_game)(data[1] % (STUDEVAL_GAME_COUNT + 1));
    studeval_score score;
    uint8_t five[2][5];
    size_t at = data[2];
    data += 3, size -= 3;
    if (size >= count) {
        studeval_rank_board(data, count, game);
        assert(studeval_evaluate(data, count, game, &score) ==
               studeval_best_five(data, count, game, &score, five[0], five[1]));
    }

    /* Chance never makes a whole block of good rows, so the input is laid over some. */
    uint8_t *cards = malloc(CLEAN_ROWS * count + 1);
    for (size_t i = 0; i < CLEAN_ROWS * count; i++)
        cards[i] = i >= at * count && i - at * count < size ? data[i - at * count] : i * 5 % 52;
    uint16_t high[2][CLEAN_ROWS], low[2][CLEAN_ROWS];
    studeval_status status[2];
    for (int k = STUDEVAL_FASTEST; k <= STUDEVAL_PORTABLE; k++)
        status[k] = studeval_evaluate_many(cards, CLEAN_ROWS, count, game, (studeval_kernel)k,
                                           high[k], low[k], &scored[k]);
    assert(status[0] == status[1] && scored[0] == scored[1]);
    for (size_t row = 0; row < scored[0]; row++)
        assert(high[0][row] == high[1][row] && low[0][row] == low[1][row]);
    free(cards);
    return 0;
}
