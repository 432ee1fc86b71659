/* The parts of playing a hand that the batched table inlines. */
#ifndef STUDEVAL_PLAY_H
#define STUDEVAL_PLAY_H

#include <string.h>

#include "random.h"
#include "table/betting.h"

/* Writes the first `count` cards of a seed's shuffle. The order does not depend on `count`. */
void studeval_shuffle(uint64_t seed, size_t count, uint8_t order[STUDEVAL_DECK]);

/* Whether these are stacks that a hand can start from. */
int studeval_are_stacks_sound(const studeval_table *table, const int64_t *stacks);

/* Eight seats have more places than the deck has cards, so some places hold this. */
enum { STUDEVAL_EMPTY_PLACE = 255, STUDEVAL_PLACES = STUDEVAL_SEATS * STUDEVAL_MOST_CARDS };

/* Posts the antes and deals third street. Card n of seat s is places[n * seats + s]. `stacks` may
 * be the hand's own, or NULL for the table's. `fixed` is the set of cards that the caller chose,
 * which are the last to be taken as spares. */
void studeval_start(const studeval_table *table, studeval_play *play, const uint8_t *places,
                    const int64_t *stacks, uint64_t fixed);

/* Deals the next street, or ends the hand. */
void studeval_end_round(const studeval_table *table, studeval_play *play, uint64_t fixed);

static inline size_t studeval_cards_needed(const studeval_table *table) {
    size_t count = (size_t)table->seats * STUDEVAL_MOST_CARDS;
    return count < STUDEVAL_DECK ? count : STUDEVAL_DECK;
}

static inline int studeval_is_legal(unsigned legal, int64_t action) {
    return ((uint64_t)action < STUDEVAL_ACTIONS) & (int)(legal >> (action & 7));
}

/* An action and its seat, in one byte. */
static inline uint8_t studeval_move(unsigned seat, unsigned action) {
    return (uint8_t)(action * STUDEVAL_SEATS + seat);
}

static inline uint64_t studeval_key_with(uint64_t key, uint8_t move) {
    return studeval_mix(key + move + 1);
}

static inline uint64_t studeval_community_set(const studeval_play *play) {
    return play->community < 0 ? 0 : UINT64_C(1) << play->community;
}

/* A bit for each of the `other` seat's cards, in the order dealt, that `seat` has seen. */
static inline unsigned studeval_places_seen(const studeval_play *play, unsigned seat,
                                            unsigned other) {
    const unsigned up = (1 << STUDEVAL_SEVENTH) - (1 << STUDEVAL_DOOR);
    const int is_shown =
        play->actor < 0 && !studeval_is_alone(play->live) && play->live >> other & 1;
    return ((1u << play->dealt[other]) - 1) & (other == seat || is_shown ? ~0u : up);
}

/* Writes seven cards for each of eight seats, with -1 for each card that `seat` has not seen. */
static inline void studeval_cards_seen(const studeval_table *table, const studeval_play *play,
                                       unsigned seat, int8_t *cards) {
    memset(cards, -1, sizeof play->cards);
    for (unsigned other = 0; other < table->seats; other++) {
        const unsigned seen = studeval_places_seen(play, seat, other);
        for (unsigned nth = 0; nth < STUDEVAL_MOST_CARDS; nth++)
            *cards++ = (int8_t)(play->cards[other][nth] | ((seen >> nth & 1) - 1));
    }
}

#endif
