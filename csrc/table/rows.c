/* Deals, steps and pays a batch. */
#include "table/rows.h"

#include <string.h>

#include "table/play.h"

static inline uint64_t row_seed(uint64_t seed, uint64_t row, uint64_t deals) {
    return studeval_stream(studeval_stream(seed, row), deals);
}

void studeval_shuffle_rows(uint64_t seed, uint64_t first_row, size_t count, uint64_t deals,
                           uint8_t *decks) {
    for (size_t i = 0; i < count; i++, decks += STUDEVAL_DECK)
        studeval_shuffle(row_seed(seed, first_row + i, deals), STUDEVAL_DECK, decks);
}

studeval_status studeval_deal_rows(const studeval_plays *rows, const uint8_t *decks) {
    const studeval_plays r = *rows;
    for (size_t row = 0; row < r.size; row++) {
        studeval_status status;
        if (r.legal[row])
            continue;
        if (!decks)
            studeval_deal(r.table, &r.plays[row], row_seed(r.seed, row, r.deals[row]));
        else if ((status = studeval_deal_deck(r.table, &r.plays[row], decks + row * STUDEVAL_DECK)))
            return status;
        r.legal[row] = r.plays[row].legal;
        r.deals[row]++;
        r.move_counts[row] = 0;
    }
    return STUDEVAL_OK;
}

size_t studeval_act_rows(const studeval_plays *rows, const int64_t *actions) {
    const studeval_plays r = *rows;
    for (size_t row = 0; row < r.size; row++) {
        uint64_t action = (uint64_t)actions[row];
        if (!(action < STUDEVAL_ACTIONS && r.legal[row] >> action & 1) && r.legal[row])
            return row;
    }
    for (size_t row = 0; row < r.size; row++) {
        studeval_play *play = &r.plays[row];
        const int64_t action = actions[row];
        if (!studeval_is_legal(play, action))
            continue;
        r.moves[row * r.most_moves + r.move_counts[row]++] =
            studeval_move((unsigned)play->actor, (unsigned)action);
        studeval_step(r.table, play, (unsigned)action);
        r.legal[row] = play->legal;
    }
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

void studeval_pay_rows(const studeval_plays *rows, int64_t *payoffs) {
    const studeval_plays r = *rows;
    memset(payoffs, 0, r.size * r.table->seats * sizeof *payoffs);
    for (size_t row = 0; row < r.size; row++)
        if (!r.legal[row])
            studeval_payoffs(r.table, &r.plays[row], payoffs + row * r.table->seats);
}
