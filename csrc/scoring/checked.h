/* Validates a caller's cards before they are used to index the tables. */
#ifndef STUDEVAL_CHECKED_H
#define STUDEVAL_CHECKED_H

#include "compiler.h"
#include "studeval.h"

/* What studeval_suits holds for a byte that is not a card. */
#define STUDEVAL_NO_CARD (UINT64_C(1) << 15)

STUDEVAL_INLINE studeval_status studeval_check_game(studeval_game game) {
    return (unsigned)game < STUDEVAL_GAME_COUNT ? STUDEVAL_OK : STUDEVAL_BAD_GAME;
}

STUDEVAL_INLINE studeval_status studeval_check_call(size_t count, size_t fewest, size_t most,
                                                    studeval_game game) {
    if (count < fewest || count > most)
        return STUDEVAL_BAD_COUNT;
    return studeval_check_game(game);
}

STUDEVAL_INLINE studeval_status studeval_score_cards(const uint8_t *cards, size_t count,
                                                     studeval_game game, studeval_score *score) {
    studeval_hand hand = studeval_empty_hand();
    uint64_t held = 0;
    for (size_t i = 0; i < count; i++) {
        size_t card = cards[i];
        hand = studeval_add_card(hand, card);
        held |= studeval_suits[card];
    }
    /* A sum of single bits equals their union only if no bit is repeated. The tables have an entry
     * for every byte, so one test at the end catches both a repeat and an invalid card. */
    if ((held & ~STUDEVAL_NO_CARD) != hand.suits)
        return held & STUDEVAL_NO_CARD ? STUDEVAL_BAD_CARD : STUDEVAL_DUPLICATE_CARD;
    *score = studeval_score_hand(hand, game);
    return STUDEVAL_OK;
}

#endif
