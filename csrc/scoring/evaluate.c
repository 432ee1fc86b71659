/* One hand at a time: its score, and the rank of a board. */
#include "cards.h"
#include "scoring/checked.h"
#include "scoring/tables.h"

#define STUDEVAL_HAS_A_WINNER(constant, name, plays_high, worst_low, ...)                          \
    _Static_assert(plays_high || (int)worst_low == STUDEVAL_ANY_LOW, name " may have no winner");
STUDEVAL_GAMES(STUDEVAL_HAS_A_WINNER)

studeval_status studeval_evaluate(const uint8_t *cards, size_t count, studeval_game game,
                                  studeval_score *score) {
    studeval_status status = studeval_check_call(count, 5, 7, game);
    return status ? status : studeval_score_cards(cards, count, game, score);
}

STUDEVAL_INLINE int32_t studeval_score_packed(uint64_t cards, size_t count, studeval_game game) {
    uint8_t hand[7];
    studeval_score score;
    for (int i = 0; i < 7; i++)
        hand[i] = (uint8_t)(cards >> 8 * i);
    studeval_status status = studeval_check_call(count, 5, 7, game);
    if (status || (status = studeval_score_cards(hand, count, game, &score)))
        return -(int32_t)status;
    return score.high | score.low << 16;
}

STUDEVAL_APART int32_t studeval_score_any(uint64_t cards, size_t count, studeval_game game) {
    return studeval_score_packed(cards, count, game);
}

int32_t studeval_evaluate_packed(uint64_t cards, size_t count, studeval_game game) {
    /* The commonest call gets code of its own, with no loop and no test of the game. */
    if (count == 7 && game == STUDEVAL_STUD8)
        return studeval_score_packed(cards, 7, STUDEVAL_STUD8);
    return studeval_score_any(cards, count, game);
}

int studeval_rank_board(const uint8_t *cards, size_t count, studeval_game game) {
    studeval_score score;
    studeval_status status = studeval_check_call(count, 1, 4, game);
    if (status || (status = studeval_score_cards(cards, count, game, &score)))
        return -(int)status;
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++)
        key += studeval_keys[cards[i]];
    return (int)studeval_board_score(key, game);
}

uint16_t studeval_flush(uint64_t suits) { return studeval_best_flush(suits); }

int studeval_category(uint16_t high) {
    if (high < 1 || high > STUDEVAL_BEST_HIGH)
        return -1;
    int category = 0;
    for (int above = 1; above < 9; above++)
        category += high >= studeval_category_floors[above];
    return category;
}

const char *studeval_status_text(studeval_status status) {
    switch (status) {
    case STUDEVAL_OK: return "no error";
    case STUDEVAL_BAD_COUNT:
        return "a hand has 5 to 7 cards, a board has 1 to 4, and a matchup needs 6 that are unseen";
    case STUDEVAL_BAD_CARD: return "a card is outside 0..51";
    case STUDEVAL_DUPLICATE_CARD: return "a card appears twice";
    case STUDEVAL_BAD_GAME: return "no such game";
    case STUDEVAL_BAD_KERNEL: return "this processor cannot run that kernel";
    case STUDEVAL_ILLEGAL_ACTION: return "that action is not legal now";
    case STUDEVAL_BAD_RULES:
        return "a rule is out of range, or the stakes are not 1 <= bring-in < small bet <= big bet";
    case STUDEVAL_BAD_SEAT:
        return "a table has 2 to 8 seats, counted from 0, and at least one must be in the hand";
    case STUDEVAL_BAD_CHIPS:
        return "chips cannot be negative, and those of one hand may total 2^53";
    case STUDEVAL_BAD_SAMPLES: return "samples must be from 1 to 10^12";
    case STUDEVAL_BAD_WEIGHTS: return "a weight must be from 0 to 1e30";
    case STUDEVAL_NO_HAND: return "nobody in a pot has a hand";
    }
    return "no such status";
}
