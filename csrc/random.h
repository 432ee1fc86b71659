/* SplitMix64, by Steele, Lea and Flood, and places in a deck drawn from it. */
#ifndef STUDEVAL_RANDOM_H
#define STUDEVAL_RANDOM_H

#include <stdint.h>

static inline uint64_t studeval_mix(uint64_t z) {
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

static inline uint64_t studeval_random(uint64_t *state) {
    return studeval_mix(*state += UINT64_C(0x9E3779B97F4A7C15));
}

/* The state that starts one of a seed's independent streams. */
static inline uint64_t studeval_stream(uint64_t seed, uint64_t stream) {
    return studeval_mix(studeval_mix(seed) + stream);
}

/* How many deck positions one random number yields. They come from one 58-bit fraction, which keeps
 * the bias below one part in 10^10. */
enum { STUDEVAL_DRAWS_PER_RANDOM = 4 };

/* Takes a place below `bound`, which is at most 64, off the front of a fraction. */
static inline uint8_t studeval_place(uint64_t *fraction, uint64_t bound) {
    *fraction = (*fraction & UINT64_MAX >> 6) * bound;
    return (uint8_t)(*fraction >> 58);
}

#endif
