/* Picks the five cards that play. The score determines their ranks, so this only finds the
 * cards. */
#include "arrays/arrays.h"
#include "cards.h"
#include "scoring/checked.h"
#include "scoring/tables.h"

enum { STUDEVAL_RANK_BITS = 4, STUDEVAL_RANK_MASK = 15, STUDEVAL_ANY_SUIT = 15 };

/* Picks the earliest five cards that have the given `ranks`, and a suit in the bit set `suits`. */
STUDEVAL_INLINE void studeval_pick(const uint8_t *cards, size_t count, uint32_t ranks,
                                   unsigned suits, uint8_t five[5]) {
    static const uint8_t highest_suit[16] = {0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3};
    /* Both have four bits for each rank: how many cards are still wanted, and the suits chosen. */
    uint64_t wanted = 0, chosen = 0;
    unsigned first[5];
    for (size_t i = 0; i < 5; i++) {
        first[i] = (ranks >> STUDEVAL_RANK_BITS * i & STUDEVAL_RANK_MASK) * STUDEVAL_SUITS;
        wanted += UINT64_C(1) << first[i];
    }
    for (size_t i = 0; i < count; i++) {
        unsigned suit = studeval_suit_of(cards[i]), rank = cards[i] - suit;
        uint64_t takes = ((wanted >> rank & STUDEVAL_RANK_MASK) != 0) & suits >> suit;
        wanted -= takes << rank;
        chosen |= takes << cards[i];
    }
    for (size_t i = 0; i < 5; i++) {
        five[i] = (uint8_t)(first[i] + highest_suit[chosen >> first[i] & STUDEVAL_ANY_SUIT]);
        chosen ^= UINT64_C(1) << five[i];
    }
}

/* Returns the flush's suit as a bit, or all four suits if there is no flush. */
static inline unsigned studeval_flush_suits(const uint8_t *cards, size_t count) {
    studeval_hand hand = studeval_empty_hand();
    for (size_t i = 0; i < count; i++)
        hand = studeval_add_card(hand, cards[i]);
    uint64_t suited = hand.key & STUDEVAL_FIVE_SUITED;
    return suited ? 1u << studeval_lowest_bit(suited) / 4 : STUDEVAL_ANY_SUIT;
}

STUDEVAL_INLINE studeval_status studeval_pick_both(const uint8_t *cards, size_t count,
                                                   studeval_game game, studeval_score *score,
                                                   uint8_t high[5], uint8_t low[5]) {
    studeval_status status = studeval_score_cards(cards, count, game, score);
    if (status)
        return status;
    const studeval_score both = *score;
    if (both.high)
        studeval_pick(cards, count, studeval_high_ranks[both.high],
                      studeval_flush_suits(cards, count), high);
    if (both.low)
        studeval_pick(cards, count, studeval_low_ranks[both.low], STUDEVAL_ANY_SUIT, low);
    return STUDEVAL_OK;
}

uint32_t studeval_five_ranks(size_t score, int is_low) {
    return (is_low ? studeval_low_ranks : studeval_high_ranks)[score];
}

uint64_t studeval_pick_five(const uint8_t *cards, size_t count, size_t score, int is_low) {
    uint8_t five[5];
    uint64_t packed = 0;
    studeval_pick(cards, count, studeval_five_ranks(score, is_low),
                  is_low ? STUDEVAL_ANY_SUIT : studeval_flush_suits(cards, count), five);
    for (size_t i = 0; i < 5; i++)
        packed |= (uint64_t)five[i] << 8 * i;
    return packed;
}

studeval_status studeval_best_five(const uint8_t *cards, size_t count, studeval_game game,
                                   studeval_score *score, uint8_t high[5], uint8_t low[5]) {
    studeval_status status = studeval_check_call(count, 5, 7, game);
    if (status)
        return status;
    /* A constant count lets the compiler unroll the loops over the cards. */
    return count == 7 ? studeval_pick_both(cards, 7, game, score, high, low)
                      : studeval_pick_both(cards, count, game, score, high, low);
}
