/* The generated tables that are not in studeval.h. csrc/generate/tables.py lays them out. */
#ifndef STUDEVAL_TABLES_H
#define STUDEVAL_TABLES_H

#include <stdint.h>

/* By the ranks held in one suit: the high that they make, or 0 if they are fewer than five. */
extern const uint16_t studeval_flushes[1 << 13];

/* By score: the five cards' ranks, four bits each, with the most significant in the lowest bits. */
extern const uint32_t studeval_high_ranks[], studeval_low_ranks[];

/* The weakest high of each category. */
extern const uint16_t studeval_category_floors[9];

/* The weakest unpaired low with each top card, from the five to the king. */
extern const uint16_t studeval_low_floors[9];

/* [byte][rank] is that byte of the rank's key. A hand's hash is the sum of its ranks' keys times
 * the multiplier. */
extern const uint8_t studeval_key_bytes[4][16];
extern const uint32_t studeval_multiplier;

#endif
