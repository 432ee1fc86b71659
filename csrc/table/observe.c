/* Each actor's observation. This restates studeval/vector/observation.py, which gives it the
 * layout, and the tests hold it to that bit for bit. */
#include <string.h>

#include "table/play.h"
#include "table/rows.h"

typedef struct {
    studeval_observation at;
    const studeval_table *table;
    const double *stacks;
    double big_bet;
} observer;

/* Seats go clockwise from the actor's. */
static inline size_t place_of(const observer *o, const studeval_play *play, size_t seat) {
    size_t actor = (size_t)play->actor;
    return seat - actor + (seat < actor ? o->table->seats : 0);
}

static inline void observe_table(const observer *o, const studeval_play *play, float *vector) {
    const uint8_t *own = play->cards[play->actor];
    for (size_t nth = 0; nth < STUDEVAL_DOOR; nth++)
        vector[o->at.down + own[nth]] = 1;
    if (play->dealt[play->actor] > STUDEVAL_SEVENTH)
        vector[o->at.down + own[STUDEVAL_SEVENTH]] = vector[o->at.seventh + own[STUDEVAL_SEVENTH]] =
            1;
    if (play->community >= 0)
        vector[o->at.community + (size_t)play->community] = 1;
    vector[o->at.street + play->street - 3] = 1;
    vector[o->at.position + (size_t)play->actor] = 1;
    vector[o->at.pot] = (float)((double)play->pot / o->big_bet);
    vector[o->at.to_call] = (float)((double)play->to_call / o->big_bet);
    vector[o->at.seats + o->at.to_act] = 1;
    for (size_t seat = 0; seat < o->table->seats; seat++) {
        float *block = vector + o->at.seats + place_of(o, play, seat) * o->at.seat_size;
        for (size_t nth = STUDEVAL_DOOR; nth < play->dealt[seat] && nth < STUDEVAL_SEVENTH; nth++)
            block[play->cards[seat][nth]] = (float)(nth - STUDEVAL_DOOR + 1);
        block[o->at.in_hand] = (float)(play->live >> seat & 1);
        block[o->at.stack] = (float)((o->stacks[seat] - (double)play->put_in[seat]) / o->big_bet);
    }
}

/* The moves are followed through the table again, which gives their streets and their chips. */
static inline void observe_betting(const observer *o, const studeval_play *play,
                                   const uint8_t *moves, size_t count, float *vector) {
    const studeval_table *table = o->table;
    size_t street = 0, players = table->seats, turn = table->first_turns[0][players];
    uint8_t turns_had[STUDEVAL_STREETS][STUDEVAL_SEATS] = {{0}};
    for (const uint8_t *move = moves; move < moves + count; move++) {
        size_t seat = *move % STUDEVAL_SEATS, action = *move / STUDEVAL_SEATS;
        size_t place = place_of(o, play, seat), slots = place * STUDEVAL_STREETS + street;
        float *block = vector + o->at.seats + place * o->at.seat_size;
        turn = table->turns[turn].next[action];
        vector[o->at.turns + slots * o->at.turns_kept + turns_had[street][seat]++] =
            (float)(action + 1);
        block[o->at.wagers + street] +=
            (float)((action == STUDEVAL_BET_RAISE) | (action == STUDEVAL_DOUBLE_BET));
        if (action == STUDEVAL_FOLD)
            players--;
        else
            block[o->at.put_in + street] = (float)((double)table->turns[turn].top / o->big_bet);
        if (!table->turns[turn].legal)
            turn = table->first_turns[++street][players];
    }
}

void studeval_observe_rows(const studeval_plays *rows, const studeval_observation *layout,
                           const double *stacks, double big_bet, float *vectors) {
    const studeval_plays r = *rows;
    const observer o = {*layout, r.table, stacks, big_bet};
    for (size_t row = 0; row < r.size; row++, vectors += o.at.size) {
        memset(vectors, 0, o.at.size * sizeof *vectors);
        if (!r.legal[row])
            continue;
        observe_table(&o, &r.plays[row], vectors);
        observe_betting(&o, &r.plays[row], r.moves + row * r.most_moves, r.move_counts[row],
                        vectors);
    }
}
