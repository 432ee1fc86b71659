/* The checks that stand between a caller's cards and the tables. */
#ifndef STUDEVAL_CHECKED_H
#define STUDEVAL_CHECKED_H

#include "compiler.h"
#include "studeval.h"

STUDEVAL_INLINE studeval_status studeval_check_call(size_t count, size_t fewest, size_t most,
                                                    studeval_game game) {
    if (count < fewest || count > most)
        return STUDEVAL_BAD_COUNT;
    return (unsigned)game > STUDEVAL_RAZZ ? STUDEVAL_BAD_GAME : STUDEVAL_OK;
}

STUDEVAL_INLINE studeval_status studeval_score_cards(const uint8_t *cards, size_t count,
                                                     studeval_game game, studeval_score *score) {
    studeval_hand hand = studeval_empty_hand();
    uint64_t held = 0;
    for (size_t i = 0; i < count; i++) {
        size_t card = cards[i];
        if (card >= STUDEVAL_DECK)
            return STUDEVAL_BAD_CARD;
        hand = studeval_add_card(hand, card);
        held |= studeval_cards[card].suits;
    }
    /* A sum of single bits equals their union only if no bit comes twice. */
    if (held != hand.suits)
        return STUDEVAL_DUPLICATE_CARD;
    *score = studeval_score_hand(hand, game);
    return STUDEVAL_OK;
}

#endif
