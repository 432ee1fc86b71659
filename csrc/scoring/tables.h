/* The generated tables that are not in studeval.h. csrc/generate/tables.py lays them out. */
#ifndef STUDEVAL_TABLES_H
#define STUDEVAL_TABLES_H

#include "compiler.h"

/* By a card as an unsigned byte: bit n for card n, or one of these bits for -1 or any other value.
 * There is room below each of them for a sum of seven. */
enum { STUDEVAL_INVALID_BIT = 56, STUDEVAL_ABSENT_BIT = 60 };
extern const uint64_t studeval_card_bits[UINT8_MAX + 1];

/* By the ranks held in one suit: the high that they make, or 0 if they are fewer than five. */
extern const uint16_t studeval_flushes[1 << 13];

/* studeval_flush, for a loop that cannot afford a call. Seven cards hold at most one flush, and
 * never a full house or quads beside it. */
STUDEVAL_INLINE uint16_t studeval_best_flush(uint64_t suits) {
    return studeval_flushes[suits & 0x1FFF] | studeval_flushes[suits >> 16 & 0x1FFF] |
           studeval_flushes[suits >> 32 & 0x1FFF] | studeval_flushes[suits >> 48 & 0x1FFF];
}

/* By score: the five cards' ranks, four bits each, with the most significant in the lowest bits. */
extern const uint32_t studeval_high_ranks[], studeval_low_ranks[];

/* The weakest high of each category. */
extern const uint16_t studeval_category_floors[9];

/* The weakest unpaired low with each top card, from the five to the king. */
extern const uint16_t studeval_low_floors[9];

/* By the index of a hand's sorted ranks: high | low << 16, as if it had no flush. */
extern const uint32_t studeval_sorted_5[], studeval_sorted_6[], studeval_sorted_7[];

/* By a card's place in its sorted hand, and then its rank: its term of that index. A term is split
 * into units + 32 * lines + 256 * pages, so that each part can be summed in a byte. The first two
 * places have only units, and the last two have only pages. */
enum { STUDEVAL_LINE = 32, STUDEVAL_FIRST_IN_LINES = 2, STUDEVAL_FIRST_IN_PAGES = 5 };
extern const uint8_t studeval_units[7][16], studeval_lines[7][16], studeval_pages[7][16];

/* Counts of clubs and diamonds, and then of hearts and spades, in four bits each. They are for one
 * card's suit, with three added to each count, and for two cards' suits in two bits each. */
extern const uint8_t studeval_one_suit[2][16], studeval_two_suits[2][16];

#endif
