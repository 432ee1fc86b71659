/* Picks fives, ranks boards and unpacks masks, for callers in Python. */
#include <string.h>

#include "arrays/arrays.h"
#include "cards.h"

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

size_t studeval_unpack_masks(const uint64_t *masks, size_t rows, uint64_t known_bits,
                             const int8_t *card_of_bit, int8_t *restrict cards) {
    for (size_t row = 0; row < rows; row++, cards += STUDEVAL_MOST_CARDS) {
        uint64_t left = masks[row];
        const uint64_t unknown = left & ~known_bits;
        for (size_t i = 0; i < STUDEVAL_MOST_CARDS; i++, left &= left - 1)
            cards[i] =
                (int8_t)(card_of_bit[studeval_lowest_bit(left | UINT64_C(1) << 63)] | -!left);
        if (left | unknown)
            return row;
    }
    return rows;
}

int32_t studeval_rank_board_packed(uint64_t cards, size_t count, studeval_game game) {
    uint8_t board[STUDEVAL_SEVENTH - STUDEVAL_DOOR];
    for (size_t i = 0; i < sizeof board; i++)
        board[i] = (uint8_t)(cards >> 8 * i);
    const int rank = studeval_rank_board(board, count, game);
    return count == 1 && rank > 0 ? 1 + (int)studeval_door_rank(board[0], game) : rank;
}
