/* Deals, steps and pays a batch. */
#include "table/rows.h"

#include "table/play.h"

static inline uint64_t row_seed(const studeval_plays *rows, size_t row, uint64_t deals) {
    return studeval_stream(studeval_stream(rows->seed, rows->first_row + row), deals);
}

/* Returns the set of a row's fixed cards, or all ones if one is no card or is repeated. */
static uint64_t fixed_set(const studeval_table *table, const int8_t *cards) {
    uint64_t fixed = 0;
    for (const int8_t *end = cards + table->seats * STUDEVAL_MOST_CARDS; cards < end; cards++) {
        if (*cards == -1)
            continue;
        if (*cards < 0 || *cards >= STUDEVAL_DECK || fixed >> *cards & 1)
            return UINT64_MAX;
        fixed |= UINT64_C(1) << *cards;
    }
    return fixed;
}

/* Mirrors Deck in deck.py: the places that are not fixed take the shuffled cards in order. */
static uint64_t deal_fixed(const studeval_table *table, studeval_play *play, uint64_t seed,
                           const int64_t *stacks, const int8_t *cards) {
    const uint64_t fixed = fixed_set(table, cards);
    uint8_t stock[STUDEVAL_PLACES], places[STUDEVAL_PLACES], *next = stock, *place = places;
    const size_t needed = studeval_cards_needed(table);
    studeval_shuffle(seed, needed, stock);
    for (size_t at = 0; at < needed; at++) {
        const uint8_t card = *next = stock[at];
        next += !(fixed >> card & 1);
    }
    memset(next, STUDEVAL_EMPTY_PLACE, (size_t)(stock + sizeof stock - next));
    next = stock;
    for (size_t nth = 0; nth < STUDEVAL_MOST_CARDS; nth++)
        for (size_t seat = 0; seat < table->seats; seat++) {
            const int8_t card = cards[seat * STUDEVAL_MOST_CARDS + nth];
            *place++ = card < 0 ? *next++ : (uint8_t)card;
        }
    studeval_start(table, play, places, stacks, fixed);
    return fixed;
}

STUDEVAL_INLINE void prefetch(const studeval_plays *rows, size_t row) {
    if (row < rows->size) {
        studeval_prefetch(&rows->plays[row], sizeof *rows->plays);
        studeval_prefetch(rows->moves + rows->logs[row].first, 1);
    }
}

/* The first row from this one on that is over, or `size`. Its hand is fetched into the cache. */
STUDEVAL_INLINE size_t next_over(const studeval_plays *rows, size_t row) {
    const uint8_t *found = row < rows->size ? memchr(rows->legal + row, 0, rows->size - row) : NULL;
    row = found ? (size_t)(found - rows->legal) : rows->size;
    prefetch(rows, row);
    return row;
}

size_t studeval_deal_rows(const studeval_plays *rows, const int64_t *stacks, size_t stacks_stride,
                          const int8_t *cards, size_t cards_stride) {
    const studeval_plays r = *rows;
    for (size_t row = next_over(&r, 0); row < r.size;
         row = stacks_stride || cards_stride ? next_over(&r, row + 1) : r.size)
        if (!studeval_are_stacks_sound(r.table, stacks + row * stacks_stride) ||
            (cards && fixed_set(r.table, cards + row * cards_stride) == UINT64_MAX))
            return row;
    for (size_t row = next_over(&r, 0), next; row < r.size; row = next) {
        studeval_play *play = &r.plays[row];
        const uint64_t seed = row_seed(&r, row, r.deals[row]);
        const int64_t *chips = stacks + row * stacks_stride;
        next = next_over(&r, row + 1);
        r.fixed[row] = 0;
        if (cards)
            r.fixed[row] = deal_fixed(r.table, play, seed, chips, cards + row * cards_stride);
        else
            studeval_deal_with_stacks(r.table, play, seed, chips);
        r.legal[row] = play->legal;
        r.deals[row]++;
        if (r.logs[row].count == r.logs[row].room) /* it need not move after all */
            r.space->needed -= 2 * (uint64_t)r.logs[row].room;
        r.logs[row].count = 0;
        r.streets[row].matched[0] = play->matched;
        if (r.observers)
            r.observers[row].followed = 0;
    }
    return r.size;
}

static void give_more_room(const studeval_plays *rows, studeval_log *log) {
    memcpy(rows->moves + rows->space->used, rows->moves + log->first, log->count);
    log->first = rows->space->used;
    log->room *= 2;
    rows->space->used += log->room;
}

void studeval_resample_views(const studeval_plays *rows, const studeval_view *views,
                             const uint8_t *moves, size_t repeats) {
    const studeval_plays r = *rows;
    for (size_t row = 0; row < r.size; views++)
        for (const size_t end = row + repeats; row < end; row++) {
            studeval_play *play = &r.plays[row];
            *play = views->play;
            studeval_resample(r.table, play, play->actor, row_seed(&r, row, 0));
            r.legal[row] = play->legal;
            r.deals[row] = 1;
            r.streets[row] = views->streets;
            r.logs[row].count = views->log.count;
            memcpy(r.moves + r.logs[row].first, moves + views->log.first, views->log.count);
        }
}

static inline int is_allowed(uint8_t legal, int64_t action) {
    return studeval_is_legal(legal, action) | !legal;
}

STUDEVAL_INLINE size_t first_refused(const studeval_plays *rows, const int64_t *actions,
                                     const int64_t *chosen, size_t count, uint8_t *is_taken) {
    size_t at = 0;
    while (!chosen && at < count && is_allowed(rows->legal[at], actions[at]))
        at++;
    for (; chosen && at < count; at++) {
        const uint64_t row = (uint64_t)chosen[at];
        if (row >= rows->size || is_taken[row]++ || !is_allowed(rows->legal[row], actions[at]))
            break;
    }
    return at;
}

STUDEVAL_INLINE size_t act_rows(const studeval_plays *rows, const int64_t *actions,
                                const int64_t *chosen, size_t count, uint8_t *is_taken) {
    enum { AHEAD = 6 }; /* mispredicted branches keep the processor from looking ahead itself */
    const studeval_plays r = *rows;
    const studeval_table table = *r.table;
    const size_t refused = first_refused(&r, actions, chosen, count, is_taken);
    uint64_t room_to_give = 0;
    if (refused < count)
        return refused;
    for (size_t at = 0; at < count; at++) {
        const size_t row = chosen ? (size_t)chosen[at] : at;
        studeval_play *play = &r.plays[row];
        const int64_t action = actions[at];
        if (!studeval_is_legal(r.legal[row], action)) /* it is over, or another thread changed it */
            continue;
        if (at + AHEAD < count)
            prefetch(&r, chosen ? (size_t)chosen[at + AHEAD] : at + AHEAD);
        if (r.logs[row].count == r.logs[row].room)
            give_more_room(rows, &r.logs[row]);
        const studeval_log log = r.logs[row];
        const unsigned move = (play->street - 3u) * STUDEVAL_MOVES +
                              studeval_move((unsigned)play->actor, (unsigned)action);
        if (!studeval_round_act(&table, play, (unsigned)action)) {
            studeval_end_round(r.table, play, r.fixed[row]);
            r.streets[row].matched[play->street - 3] = play->matched;
        }
        r.legal[row] = play->legal;
        r.moves[log.first + log.count] = (uint8_t)move;
        r.logs[row].count = log.count + 1;
        room_to_give += log.count + 1 == log.room ? 2 * (uint64_t)log.room : 0;
    }
    r.space->needed += room_to_give;
    return count;
}

size_t studeval_act_rows(const studeval_plays *rows, const int64_t *actions, const int64_t *chosen,
                         size_t count, uint8_t *is_taken) {
    /* A constant NULL lets the compiler drop the tests of `chosen`. */
    return chosen ? act_rows(rows, actions, chosen, count, is_taken)
                  : act_rows(rows, actions, NULL, rows->size, NULL);
}

void studeval_legal_rows(const studeval_plays *rows, uint8_t *is_legal) {
    const studeval_plays r = *rows;
    uint8_t spread[1 << STUDEVAL_ACTIONS][STUDEVAL_ACTIONS];
    for (size_t legal = 0; legal < 1 << STUDEVAL_ACTIONS; legal++)
        for (size_t action = 0; action < STUDEVAL_ACTIONS; action++)
            spread[legal][action] = legal >> action & 1;
    for (size_t row = 0; row < r.size; row++)
        memcpy(is_legal + row * STUDEVAL_ACTIONS, spread[r.legal[row]], STUDEVAL_ACTIONS);
}

void studeval_payoffs_rows(const studeval_plays *rows, int64_t *payoffs) {
    const studeval_plays r = *rows;
    memset(payoffs, 0, r.size * r.table->seats * sizeof *payoffs);
    for (size_t row = next_over(&r, 0), next; row < r.size; row = next) {
        next = next_over(&r, row + 1);
        studeval_payoffs(r.table, &r.plays[row], payoffs + row * r.table->seats);
    }
}

void studeval_stacks_rows(const studeval_plays *rows, int64_t *stacks) {
    for (size_t row = 0; row < rows->size; row++)
        studeval_stacks(rows->table, &rows->plays[row], stacks + row * rows->table->seats);
}
