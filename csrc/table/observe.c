/* Builds each actor's view and observation. This mirrors studeval/vector/observation.py, which
 * supplies the layout, and the tests check that the two agree bit for bit. */
#include "table/play.h"
#include "table/rows.h"

/* Counts the moves that a row has made since it was last observed. */
static inline const studeval_observer *follow(const studeval_plays *rows, size_t row) {
    const studeval_log *log = &rows->logs[row];
    studeval_observer *observer = &rows->observers[row];
    if (!observer->followed)
        memset(observer, 0, sizeof *observer);
    for (uint32_t at = observer->followed; at < log->count; at++) {
        const unsigned move = rows->moves[log->first + at], street = move / STUDEVAL_MOVES;
        const unsigned action = move % STUDEVAL_MOVES / STUDEVAL_SEATS;
        observer->wagers[street][move % STUDEVAL_SEATS] +=
            (action == STUDEVAL_BET_RAISE) | (action == STUDEVAL_DOUBLE_BET);
        observer->ends[street] = at + 1;
        observer->key = studeval_key_with(observer->key, move % STUDEVAL_MOVES);
    }
    observer->followed = log->count;
    return observer;
}

static inline uint32_t street_start(const studeval_observer *observer, size_t street) {
    return street ? observer->ends[street - 1] : 0;
}

/* Returns how many of a street's moves an observation can include. */
static inline uint32_t moves_kept(const studeval_observation *form,
                                  const studeval_observer *observer, size_t street) {
    const uint32_t end = observer->ends[street],
                   count = end ? end - street_start(observer, street) : 0;
    return (uint32_t)studeval_lesser(count, (int64_t)(form->seats * form->at.turns_kept));
}

/* Seats go clockwise from the actor's. */
static inline size_t place_of(const studeval_observation *form, const studeval_play *play,
                              size_t seat) {
    size_t actor = (size_t)play->actor;
    return seat - actor + (seat < actor ? form->seats : 0);
}

static inline float in_big_bets(const studeval_observation *form, int64_t chips) {
    return (float)((double)chips / form->big_bet);
}

static inline void observe_table(const studeval_observation *form, const studeval_play *play,
                                 float *vector) {
    const studeval_offsets *at = &form->at;
    const uint8_t *own = play->cards[play->actor];
    for (size_t nth = 0; nth < STUDEVAL_DOOR; nth++)
        vector[at->down + own[nth]] = 1;
    if (play->dealt[play->actor] > STUDEVAL_SEVENTH)
        vector[at->down + own[STUDEVAL_SEVENTH]] = vector[at->seventh + own[STUDEVAL_SEVENTH]] = 1;
    if (play->community >= 0)
        vector[at->community + (size_t)play->community] = 1;
    vector[at->street + play->street - 3] = 1;
    vector[at->position + (size_t)play->actor] = 1;
    vector[at->pot] = in_big_bets(form, play->pot);
    vector[at->to_call] = in_big_bets(form, play->to_call);
    vector[at->seats + at->to_act] = 1;
    for (size_t seat = 0; seat < form->seats; seat++) {
        float *block = vector + at->seats + place_of(form, play, seat) * at->seat_size;
        for (size_t nth = STUDEVAL_DOOR; nth < play->dealt[seat] && nth < STUDEVAL_SEVENTH; nth++)
            block[play->cards[seat][nth]] = (float)(nth - STUDEVAL_DOOR + 1);
        block[at->in_hand] = (float)(play->live >> seat & 1);
        block[at->stack] = in_big_bets(form, play->starting_stacks[seat] - play->put_in[seat]);
    }
}

static inline void observe_betting(const studeval_observation *form, const studeval_play *play,
                                   const int64_t *matched, const studeval_observer *observer,
                                   const uint8_t *moves, float *vector) {
    const studeval_offsets *at = &form->at;
    const size_t latest = play->street - 3u;
    for (size_t street = 0; street <= latest && observer->ends[street]; street++) {
        /* A seat's chips on a street are those between that street's `matched` and the next's. */
        const int64_t next = street < latest ? matched[street + 1] : INT64_MAX;
        const uint8_t *move = moves + street_start(observer, street);
        size_t turns_had[STUDEVAL_SEATS] = {0};
        for (const uint8_t *end = move + moves_kept(form, observer, street); move < end; move++) {
            const size_t seat = *move % STUDEVAL_SEATS,
                         action = *move % STUDEVAL_MOVES / STUDEVAL_SEATS;
            const size_t place = place_of(form, play, seat),
                         slots = place * STUDEVAL_STREETS + street;
            float *block = vector + at->seats + place * at->seat_size;
            if (turns_had[seat] < at->turns_kept)
                vector[at->turns + slots * at->turns_kept + turns_had[seat]++] =
                    (float)(action + 1);
            block[at->put_in + street] =
                in_big_bets(form, studeval_lesser(play->put_in[seat], next) - matched[street]);
            block[at->wagers + street] = (float)observer->wagers[street][seat];
        }
    }
}

void studeval_observe_rows(const studeval_plays *rows, const studeval_observation *form,
                           float *vectors) {
    const studeval_plays r = *rows;
    const studeval_observation f = *form;
    for (size_t row = 0; row < r.size; row++, vectors += f.at.size) {
        memset(vectors, 0, f.at.size * sizeof *vectors);
        if (!r.legal[row])
            continue;
        observe_table(&f, &r.plays[row], vectors);
        observe_betting(&f, &r.plays[row], r.streets[row].matched, follow(&r, row),
                        r.moves + r.logs[row].first, vectors);
    }
}

enum { ROWS_AHEAD = 4 };

STUDEVAL_INLINE void prefetch(const studeval_plays *rows, size_t row) {
    studeval_prefetch(&rows->plays[row], sizeof *rows->plays);
    studeval_prefetch(&rows->observers[row], sizeof *rows->observers);
    studeval_prefetch(&rows->streets[row], sizeof *rows->streets);
    studeval_prefetch(rows->moves + rows->logs[row].first, 1);
}

void studeval_view_rows(const studeval_plays *rows, const int64_t *chosen, size_t count,
                        studeval_view *views) {
    const studeval_plays r = *rows;
    for (studeval_view *view = views; view < views + count; view++) {
        if (view + ROWS_AHEAD < views + count)
            prefetch(&r, (size_t)chosen[ROWS_AHEAD]);
        const size_t row = (size_t)*chosen++;
        const studeval_play *play = &r.plays[row];
        const unsigned actor = (unsigned)play->actor;
        memcpy(&view->play, play, sizeof *play);
        studeval_cards_seen(r.table, play, actor, (int8_t *)view->play.cards);
        view->observer = *follow(&r, row);
        view->play.key = view->observer.key;
        view->raise_to = studeval_is_legal(play->legal, STUDEVAL_BET_RAISE)
                             ? studeval_total_after(r.table, play, actor, STUDEVAL_BET_RAISE)
                             : 0;
        view->log = (studeval_log){.first = r.logs[row].first, .count = r.logs[row].count};
        /* The values for later streets are left over from the row's previous hand. */
        for (size_t street = 0; street < STUDEVAL_STREETS; street++)
            view->streets.matched[street] =
                street + 3 <= play->street ? r.streets[row].matched[street] : 0;
    }
}

void studeval_copy_logs(studeval_view *views, size_t count, const uint8_t *from, uint8_t *to) {
    uint64_t used = 0;
    for (studeval_view *view = views; view < views + count; used += view++->log.count) {
        memcpy(to + used, from + view->log.first, view->log.count);
        view->log.first = used;
    }
}

void studeval_observe_views(const studeval_view *views, size_t count, const uint8_t *moves,
                            const studeval_observation *form, float *vectors) {
    const studeval_observation f = *form;
    for (const studeval_view *view = views; view < views + count; view++, vectors += f.at.size) {
        memset(vectors, 0, f.at.size * sizeof *vectors);
        observe_table(&f, &view->play, vectors);
        observe_betting(&f, &view->play, view->streets.matched, &view->observer,
                        moves + view->log.first, vectors);
    }
}
