/* Deals spots that have only named and unknown cards, many deals to a shuffle.
 *
 * The unseen cards are shuffled and read as a ring. A deal starts at every second card, and each
 * seat in turn takes the next cards that it needs, so every deal is uniform. With running sums of
 * the cards' keys, a seat's hand is one subtraction.
 *
 * A ring's deals are not independent. Every card gets to every seat about equally often, so their
 * mean is usually better than that of as many independent deals.
 */
#ifndef STUDEVAL_RING_H
#define STUDEVAL_RING_H

#include "equity/common.h"
#include "random.h"

enum {
    STUDEVAL_RING_STEP = 2,  /* cards from the start of one deal to the start of the next */
    STUDEVAL_CARD_SHIFT = 16 /* a card's number rides in bits that its key does not use */
};

/* The cards of a spot that has no ranges. */
typedef struct {
    studeval_game game;
    size_t seats;
    size_t shared; /* 1 if a community card is to be drawn, or else 0 */
    uint64_t deck, named[STUDEVAL_SEATS];
    size_t draws[STUDEVAL_SEATS];
} studeval_plain_spot;

typedef struct {
    const studeval_plain_spot *spot;
    uint64_t random;
    size_t size, deals; /* cards in the ring, and deals from it */
    size_t drawn;       /* cards in a deal */
    studeval_hand named[STUDEVAL_SEATS];
    uint64_t keys[STUDEVAL_DECK];
    uint64_t sums[2 * STUDEVAL_DECK + 1]; /* of the keys before each place, for two laps */
} studeval_ring;

static inline void studeval_start_ring(studeval_ring *ring, const studeval_plain_spot *spot,
                                       uint64_t random) {
    size_t size = 0, drawn = spot->shared;
    for (uint64_t left = spot->deck; left; left &= left - 1) {
        const uint64_t card = studeval_lowest_bit(left);
        ring->keys[size++] = studeval_keys[card] | card << STUDEVAL_CARD_SHIFT;
    }
    for (size_t seat = 0; seat < spot->seats; seat++) {
        ring->named[seat] = studeval_add_cards(studeval_empty_hand(), spot->named[seat]);
        drawn += spot->draws[seat];
    }
    const size_t starts = size ? (size + STUDEVAL_RING_STEP - 1) / STUDEVAL_RING_STEP : 1;
    ring->spot = spot;
    ring->random = random;
    ring->size = size;
    ring->deals = starts < STUDEVAL_RING_DEALS ? starts : STUDEVAL_RING_DEALS;
    ring->drawn = drawn;
    ring->sums[0] = 0;
}

static inline void studeval_shuffle_ring(studeval_ring *ring) {
    const size_t size = ring->size;
    uint64_t *const keys = ring->keys, *const sums = ring->sums, sum = 0, random = ring->random;
    uint8_t picks[STUDEVAL_DECK]; /* drawn first, so that the swaps need not wait for them */
    for (size_t first = 0; first < size; first += STUDEVAL_DRAWS_PER_RANDOM) {
        uint64_t fraction = studeval_random(&random);
        for (size_t i = 0; i < STUDEVAL_DRAWS_PER_RANDOM; i++)
            picks[first + i] = studeval_place(&fraction, size - first - i);
    }
    for (size_t at = 0; at < size; at++) {
        uint64_t *const pick = keys + at + picks[at], key = *pick;
        *pick = keys[at];
        keys[at] = key;
        sums[at + 1] = sum += key;
    }
    ring->random = random;
    const size_t last = STUDEVAL_RING_STEP * (ring->deals - 1) + ring->drawn;
    for (size_t at = size + 1; at <= last; at++)
        sums[at] = sum + sums[at - size];
}

/* Adds the `count` cards from a place in the ring to a hand. */
static inline studeval_hand studeval_add_run(studeval_hand hand, const uint64_t *sums,
                                             size_t count) {
    for (size_t i = 0; i < count; i++)
        hand = studeval_add_card(hand, (uint8_t)((sums[i + 1] - sums[i]) >> STUDEVAL_CARD_SHIFT));
    return hand;
}

/* Writes high | low << 16 for each deal of a seat whose cards start `first` places into a deal. The
 * community card, if `shared` is 1, is the deal's first. */
STUDEVAL_INLINE void studeval_score_run(const studeval_ring *ring, size_t seat, size_t first,
                                        size_t shared, uint32_t *both) {
    const studeval_hand named = ring->named[seat];
    const size_t draws = ring->spot->draws[seat], deals = ring->deals;
    const uint64_t flush = studeval_games[ring->spot->game].plays_high ? STUDEVAL_FIVE_SUITED : 0;
    const uint64_t *start = ring->sums;
    for (size_t deal = 0; deal < deals; deal++, start += STUDEVAL_RING_STEP) {
        const uint64_t key =
            named.key + (start[shared] - start[0]) + (start[first + draws] - start[first]);
        both[deal] = studeval_pattern((uint32_t)(key >> 32));
        if (key & flush) {
            const studeval_hand own = studeval_add_run(named, start + first, draws);
            const uint64_t suits = studeval_add_run(own, start, shared).suits;
            both[deal] = (both[deal] & 0xFFFF0000) | studeval_flush(suits);
        }
    }
}

/* Shuffles, and writes high | low << 16 for each seat and deal. Seats are `stride` apart. */
static inline void studeval_deal_ring(studeval_ring *ring, uint32_t *both, size_t stride) {
    const studeval_plain_spot *const spot = ring->spot;
    studeval_shuffle_ring(ring);
    for (size_t seat = 0, first = spot->shared; seat < spot->seats; first += spot->draws[seat++])
        if (spot->shared)
            studeval_score_run(ring, seat, first, 1, both + seat * stride);
        else
            studeval_score_run(ring, seat, first, 0, both + seat * stride);
}

/* Samples at least `samples` deals, or one if no card is left to chance. Writes each seat's sums.
 */
void studeval_sample_plain(const studeval_plain_spot *spot, uint64_t random, uint64_t samples,
                           studeval_sums *sums);

#endif
