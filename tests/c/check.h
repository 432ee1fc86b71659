/* What the C checks share: random numbers, and the signature that every build must agree on. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "studeval.h"

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

typedef struct {
    uint64_t random, signature;
} run;

static inline uint32_t below(run *r, uint32_t bound) {
    r->random = r->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((r->random >> 32) * bound >> 32);
}

static inline void sign(run *r, uint64_t value) {
    r->signature = (r->signature ^ value) * UINT64_C(0x100000001B3);
}

static inline uint8_t draw(run *r, uint64_t *deck) {
    uint32_t card;
    do
        card = below(r, STUDEVAL_DECK);
    while (!(*deck >> card & 1));
    *deck ^= UINT64_C(1) << card;
    return (uint8_t)card;
}

static inline uint64_t draw_set(run *r, uint64_t *deck, size_t count) {
    uint64_t cards = 0;
    while (count--)
        cards |= UINT64_C(1) << draw(r, deck);
    return cards;
}

#define FULL_DECK ((UINT64_C(1) << STUDEVAL_DECK) - 1)

/* In check_table.c. */
studeval_table random_table(run *r);
void check_table(run *r, const studeval_table *table);
void check_bad_tables(void);
