/* Numbers the small sets of cards, so that a table can have an entry for each.
 *
 * A set is a uint64_t with a bit for each place in what is left of the deck. Sets are numbered by
 * size, and then in colex order.
 */
#ifndef STUDEVAL_SUBSETS_H
#define STUDEVAL_SUBSETS_H

#include "equity/tallying.h"

typedef struct {
    uint32_t size, number;
} subset;

typedef struct {
    uint32_t choose[STUDEVAL_DECK + 1][STUDEVAL_MOST_DRAWS + 1];
    uint32_t first[STUDEVAL_MOST_DRAWS + 2]; /* the lowest number of a set of each size */
    /* How much a set's number grows when a higher place is added, by that place and the set's
     * size. */
    uint32_t growth[STUDEVAL_DECK][STUDEVAL_MOST_DRAWS];
} numbering;

static void number_sets(numbering *sets, size_t places) {
    for (size_t n = 0; n <= STUDEVAL_DECK; n++)
        for (size_t k = 0; k <= STUDEVAL_MOST_DRAWS; k++)
            sets->choose[n][k] = !k   ? 1
                                 : !n ? 0
                                      : sets->choose[n - 1][k - 1] + sets->choose[n - 1][k];
    sets->first[0] = 0;
    for (size_t size = 0; size <= STUDEVAL_MOST_DRAWS; size++)
        sets->first[size + 1] = sets->first[size] + sets->choose[places][size];
    for (size_t place = 0; place < places; place++)
        for (size_t size = 0; size < STUDEVAL_MOST_DRAWS; size++)
            sets->growth[place][size] = sets->choose[places][size] + sets->choose[place][size + 1];
}

/* Lists the subsets of `places` that have at most `most` members, and returns how many. */
STUDEVAL_INLINE size_t list_subsets(const numbering *sets, uint64_t places, size_t most,
                                    subset *out) {
    size_t count = 1;
    out[0] = (subset){0, 0};
    for (; most && places; places &= places - 1) {
        const uint32_t *growth = sets->growth[studeval_lowest_bit(places)];
        for (size_t i = 0, earlier = count; i < earlier; i++)
            if (out[i].size < most)
                out[count++] = (subset){out[i].size + 1, out[i].number + growth[out[i].size]};
    }
    return count;
}

/* The size of each subset of up to four places, when it is given as a bit for each of them. */
static const uint8_t SUBSET_SIZE[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

/* Numbers every subset of `size` places. With a constant size, this compiles to straight code. */
STUDEVAL_INLINE void number_subsets(const numbering *sets, uint64_t places, size_t size,
                                    uint32_t numbers[1 << STUDEVAL_MOST_DRAWS]) {
    numbers[0] = 0;
    for (size_t card = 0; card < size; card++, places &= places - 1)
        for (size_t i = 0; i < 1u << card; i++)
            numbers[i + (1u << card)] =
                numbers[i] + sets->growth[studeval_lowest_bit(places)][SUBSET_SIZE[i]];
}

/* A term of an inclusion-exclusion. The sum may wrap on the way, but it ends up exact. */
static inline uint64_t signed_by(uint32_t size, uint64_t term) {
    return size & 1 ? 0 - term : term;
}

#endif
