/* Scores and ranks arrays that have one hand in each row. */
#include <string.h>

#include "arrays/arrays.h"
#include "cards.h"

/* Converts cards to bytes. A negative or large value becomes 255, which is still invalid. */
static void narrow(const int64_t *restrict wide, size_t count, uint8_t *restrict bytes) {
    enum { RUN = 32, AHEAD = 4096 }; /* cards at a time; bytes to prefetch by */
    uint64_t seen = 0;
    size_t done = 0;
    for (; done + RUN <= count; done += RUN) {
        studeval_prefetch((const void *)((uintptr_t)(wide + done) + AHEAD), RUN * sizeof *wide);
        for (size_t i = done; i < done + RUN; i++)
            bytes[i] = (uint8_t)wide[i], seen |= (uint64_t)wide[i];
    }
    for (size_t i = done; i < count; i++)
        bytes[i] = (uint8_t)wide[i], seen |= (uint64_t)wide[i];
    for (size_t i = 0; seen > UINT8_MAX && i < count; i++)
        bytes[i] = (uint64_t)wide[i] > UINT8_MAX ? UINT8_MAX : bytes[i];
}

size_t studeval_evaluate_rows(const void *cards, size_t card_size, size_t rows, size_t count,
                              int game, int kernel, uint16_t *high, uint16_t *low) {
    enum { PART = 512 }; /* rows that are narrowed at a time */
    uint8_t bytes[PART * STUDEVAL_MOST_CARDS];
    const size_t most = card_size == 1 ? rows : PART;
    for (size_t first = 0; first < rows; first += most) {
        size_t part = rows - first < most ? rows - first : most, scored;
        if (card_size > 1)
            narrow((const int64_t *)cards + first * count, part * count, bytes);
        if (studeval_evaluate_many(card_size == 1 ? cards : bytes, part, count, (studeval_game)game,
                                   (studeval_kernel)kernel, high + first, low + first, &scored))
            return first + scored;
    }
    return rows;
}

size_t studeval_best_five_rows(const uint8_t *cards, size_t rows, size_t count, studeval_game game,
                               uint8_t *high, uint8_t *low) {
    studeval_score score;
    memset(high, -1, 5 * rows);
    memset(low, -1, 5 * rows);
    for (size_t row = 0; row < rows; row++)
        if (studeval_best_five(cards + row * count, count, game, &score, high + 5 * row,
                               low + 5 * row))
            return row;
    return rows;
}

int32_t studeval_rank_board_packed(uint64_t cards, size_t count, studeval_game game) {
    uint8_t board[STUDEVAL_SEVENTH - STUDEVAL_DOOR];
    for (size_t i = 0; i < sizeof board; i++)
        board[i] = (uint8_t)(cards >> 8 * i);
    const int rank = studeval_rank_board(board, count, game);
    return count == 1 && rank > 0 ? 1 + (int)studeval_door_rank(board[0], game) : rank;
}
