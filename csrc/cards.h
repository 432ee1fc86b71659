/* A card's parts, and sets of cards. A set is a uint64_t with bit n for card n. */
#ifndef STUDEVAL_CARDS_H
#define STUDEVAL_CARDS_H

#include "compiler.h"
#include "studeval.h"

/* A seat's cards from STUDEVAL_DOOR up to STUDEVAL_SEVENTH are dealt face up. */
enum { STUDEVAL_DOOR = 2, STUDEVAL_SEVENTH = 6, STUDEVAL_SUITS = 4 };

#define STUDEVAL_EVERY_CARD ((UINT64_C(1) << STUDEVAL_DECK) - 1)

static inline unsigned studeval_rank_of(unsigned card) { return card / STUDEVAL_SUITS; }

static inline unsigned studeval_suit_of(unsigned card) { return card % STUDEVAL_SUITS; }

/* A sort key that puts aces below deuces. */
static inline unsigned studeval_ace_low(unsigned card) {
    return card + STUDEVAL_SUITS - (card + STUDEVAL_SUITS >= STUDEVAL_DECK ? STUDEVAL_DECK : 0);
}

/* A sort key that is greatest for the worst door card: the lowest, or the highest in a game that
 * opens by the low. */
static inline unsigned studeval_door_rank(unsigned door, studeval_game game) {
    return studeval_games[game].opens_by_low ? studeval_ace_low(door) : STUDEVAL_DECK - 1 - door;
}

/* The score that decides which board opens. `key` is the sum of its cards' keys. */
static inline unsigned studeval_board_score(uint64_t key, studeval_game game) {
    const uint32_t both = studeval_pattern((uint32_t)(key >> 32));
    return studeval_games[game].opens_by_low ? both >> 16 : both & 0xFFFF;
}

static inline studeval_hand studeval_add_cards(studeval_hand hand, uint64_t cards) {
    for (; cards; cards &= cards - 1)
        hand = studeval_add_card(hand, studeval_lowest_bit(cards));
    return hand;
}

/* The size of a set of cards or seats. It adds up the bits of each pair, nibble and byte in turn.
 */
static inline unsigned studeval_count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (unsigned)(bits * UINT64_C(0x0101010101010101) >> 56);
}

static inline int64_t studeval_lesser(int64_t a, int64_t b) { return a < b ? a : b; }

#endif
