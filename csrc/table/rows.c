/* Deals, steps and pays a batch. */
#include "table/rows.h"

#include "table/play.h"

static inline uint64_t row_seed(uint64_t seed, uint64_t row, uint64_t deals) {
    return studeval_stream(studeval_stream(seed, row), deals);
}

void studeval_fill_decks(const studeval_plays *rows, int8_t *decks) {
    for (size_t row = 0; row < rows->size; row++, decks += STUDEVAL_DECK) {
        uint8_t order[STUDEVAL_DECK], *next = order;
        uint64_t placed = 0;
        studeval_shuffle(row_seed(rows->seed, row, 0), STUDEVAL_DECK, order);
        for (size_t place = 0; place < STUDEVAL_DECK; place++)
            placed |= decks[place] < 0 ? 0 : UINT64_C(1) << decks[place];
        for (size_t place = 0; place < STUDEVAL_DECK; place++) {
            const uint8_t card = *next = order[place]; /* keeps those that are not placed */
            next += !(placed >> card & 1);
        }
        next = order;
        for (size_t place = 0; place < STUDEVAL_DECK; place++)
            decks[place] = decks[place] < 0 ? (int8_t)*next++ : decks[place];
    }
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

size_t studeval_deal_rows(const studeval_plays *rows, const int64_t *stacks, size_t stride,
                          const uint8_t *decks) {
    const studeval_plays r = *rows;
    for (size_t row = next_over(&r, 0); row < r.size;
         row = stride ? next_over(&r, row + 1) : r.size)
        if (!studeval_are_stacks_sound(r.table, stacks + row * stride))
            return row;
    for (size_t row = next_over(&r, 0), next; row < r.size; row = next) {
        studeval_play *play = &r.plays[row];
        next = next_over(&r, row + 1);
        if (decks)
            studeval_deal_deck_with_stacks(r.table, play, decks + row * STUDEVAL_DECK,
                                           stacks + row * stride);
        else
            studeval_deal_with_stacks(r.table, play, row_seed(r.seed, row, r.deals[row]),
                                      stacks + row * stride);
        r.legal[row] = play->legal;
        r.deals[row]++;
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

static size_t first_illegal(const uint8_t *legal, const int64_t *actions, size_t size) {
    size_t row = 0;
    while (row < size && studeval_is_legal(legal[row], actions[row]) | !legal[row])
        row++;
    return row;
}

size_t studeval_act_rows(const studeval_plays *rows, const int64_t *actions) {
    const studeval_plays r = *rows;
    const studeval_table table = *r.table;
    const size_t refused = first_illegal(r.legal, actions, r.size);
    uint64_t room_to_give = 0;
    if (refused < r.size)
        return refused;
    for (size_t row = 0; row < r.size; row++) {
        studeval_play *play = &r.plays[row];
        const int64_t action = actions[row];
        if (!studeval_is_legal(r.legal[row], action)) /* it is over, or another thread changed it */
            continue;
        prefetch(&r, row + 6); /* mispredicted branches keep the processor from looking ahead */
        if (r.logs[row].count == r.logs[row].room)
            give_more_room(rows, &r.logs[row]);
        const studeval_log log = r.logs[row];
        const unsigned move = (play->street - 3u) * STUDEVAL_MOVES +
                              studeval_move((unsigned)play->actor, (unsigned)action);
        if (!studeval_round_act(&table, play, (unsigned)action)) {
            studeval_end_round(r.table, play);
            r.streets[row].matched[play->street - 3] = play->matched;
        }
        r.legal[row] = play->legal;
        r.moves[log.first + log.count] = (uint8_t)move;
        r.logs[row].count = log.count + 1;
        room_to_give += log.count + 1 == log.room ? 2 * (uint64_t)log.room : 0;
    }
    r.space->needed = r.space->used + room_to_give;
    return r.size;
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
