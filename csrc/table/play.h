/* The stepper's inner parts, which the batched table inlines. It knows no rule of betting: it
 * follows a studeval_table, deals, and finds the opener. */
#ifndef STUDEVAL_PLAY_H
#define STUDEVAL_PLAY_H

#include "cards.h"
#include "random.h"

/* Gives the first `count` cards of a seed's shuffle, which are the same whatever the count. */
void studeval_shuffle(uint64_t seed, size_t count, uint8_t order[STUDEVAL_DECK]);

/* Deals the next street, or ends the hand. */
void studeval_end_round(const studeval_table *table, studeval_play *play);

static inline int studeval_is_legal(const studeval_play *play, int64_t action) {
    return (uint64_t)action < STUDEVAL_ACTIONS && play->legal >> action & 1;
}

/* An action and its seat, in one byte. */
static inline uint8_t studeval_move(unsigned seat, unsigned action) {
    return (uint8_t)(action * STUDEVAL_SEATS + seat);
}

static inline uint64_t studeval_key_with(uint64_t key, uint8_t move) {
    return studeval_mix(key + move + 1);
}

static inline void studeval_offer(const studeval_table *table, studeval_play *play, unsigned seat) {
    const studeval_turn *turn = &table->turns[play->turn];
    unsigned may_double = (play->pairs & (table->anyone_doubles ? play->live : 1u << seat)) != 0;
    play->actor = (int8_t)seat;
    play->legal = (uint8_t)(turn->legal & ~((1 - may_double) << STUDEVAL_DOUBLE_BET));
    play->to_call = play->matched + turn->top - play->put_in[seat];
}

/* Plays a legal action. Masks stand in for branches, since the action is hard to predict. */
STUDEVAL_INLINE void studeval_step(const studeval_table *table, studeval_play *play,
                                   unsigned action) {
    const unsigned seat = (unsigned)play->actor, folds = action == STUDEVAL_FOLD;
    const unsigned live = play->live & ~(folds << seat);
    const studeval_turn *turn = &table->turns[play->turn = table->turns[play->turn].next[action]];
    const int64_t chips = (play->matched + turn->top - play->put_in[seat]) & ((int64_t)folds - 1);
    play->put_in[seat] += chips;
    play->pot += chips;
    play->live = (uint8_t)live;
    play->key = studeval_key_with(play->key, studeval_move(seat, action));
    if (turn->legal) {
        unsigned passed = studeval_lowest_bit((live << STUDEVAL_SEATS | live) >> (seat + 1));
        studeval_offer(table, play, (seat + 1 + passed) % STUDEVAL_SEATS);
    } else {
        studeval_end_round(table, play);
    }
}

#endif
