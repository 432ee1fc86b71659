/* Checks and pays hands that were played elsewhere, from their scores or from their cards. */
#include <string.h>

#include "arrays/deals.h"
#include "table/pay.h"

#define STUDEVAL_MOST_SETTLED (UINT64_C(1) << STUDEVAL_CHIP_BITS)

static const uint16_t studeval_no_lows[STUDEVAL_SEATS] = {0};

/* Copies the chips, so that another thread cannot change them once they have been checked. Without
 * volatile, a compiler may call memcpy for the copy and read them again for the check. */
STUDEVAL_INLINE studeval_status studeval_check_and_pay(const studeval_showdown *showdown,
                                                       const int64_t *put_in, uint64_t most_chips,
                                                       int64_t *payouts) {
    int64_t chips[STUDEVAL_SEATS];
    uint64_t total = 0, seen = 0;
    for (size_t seat = 0; seat < showdown->seats; seat++) {
        total += (uint64_t)(chips[seat] = ((const volatile int64_t *)put_in)[seat]);
        seen |= total | (uint64_t)chips[seat];
    }
    if (!showdown->live)
        return STUDEVAL_BAD_SEAT;
    if (seen > INT64_MAX || total > most_chips) /* an amount is negative, or the sum overflowed */
        return STUDEVAL_BAD_CHIPS;
    return studeval_pay(showdown, chips, payouts);
}

size_t studeval_settle_scored_rows(const studeval_house *house, size_t rows, size_t seats,
                                   const int64_t *put_in, const uint16_t *high, const uint16_t *low,
                                   const uint8_t *live, int64_t *payouts) {
    studeval_showdown showdown = {.house = house, .seats = seats};
    for (size_t row = 0, at = 0; row < rows; row++, at += seats) {
        showdown.live = studeval_live_seats(live + at, seats);
        showdown.high = high + at, showdown.low = low ? low + at : studeval_no_lows;
        if (studeval_check_and_pay(&showdown, put_in + at, STUDEVAL_MOST_SETTLED, payouts + at))
            return row;
    }
    return rows;
}

studeval_status studeval_settle_scores(const studeval_table *table, const int64_t *put_in,
                                       const uint16_t *high, const uint16_t *low, unsigned live,
                                       int64_t *payouts) {
    const studeval_showdown showdown = {.house = &table->house,
                                        .seats = table->seats,
                                        .live = live,
                                        .high = high,
                                        .low = low ? low : studeval_no_lows};
    int64_t paid[STUDEVAL_SEATS]; /* a call that fails must change nothing */
    if (live >> table->seats)
        return STUDEVAL_BAD_SEAT;
    const studeval_status status =
        studeval_check_and_pay(&showdown, put_in, STUDEVAL_MOST_CHIPS, paid);
    if (!status)
        memcpy(payouts, paid, table->seats * sizeof *paid);
    return status;
}

/* Checks a row, and chooses how to score each hand that is shown. One that fills its part of the
 * array `is_whole`, and goes to the batch kernel. The `others` are scored one at a time. */
STUDEVAL_INLINE studeval_status studeval_check_row(const studeval_deals *deals, size_t row,
                                                   studeval_checked_deal *deal, uint8_t *is_whole,
                                                   unsigned *others) {
    const studeval_status status = studeval_read_deal(deals, row, deal);
    const unsigned shown = deal->live & (0u - ((deal->live & (deal->live - 1)) != 0));
    const size_t seats = deals->seats;
    const size_t whole = deals->width >= 5 && !deal->community ? deals->width : SIZE_MAX;
    unsigned left = shown;
    for (size_t seat = 0; seat < seats; seat++) {
        const unsigned is_chosen = shown >> seat & (deal->known[seat] == whole);
        is_whole[seat] = (uint8_t)is_chosen;
        left ^= is_chosen << seat;
    }
    for (*others = left; left && !status; left &= left - 1) {
        const int playing = deal->known[studeval_lowest_bit(left)] + (deal->community != 0);
        if (playing < 5 || playing > STUDEVAL_MOST_CARDS)
            return STUDEVAL_BAD_COUNT;
    }
    return status;
}

/* Pays some rows from `*row`, which it advances to the first that is not paid. */
static studeval_status studeval_settle_some(const studeval_deals *deals,
                                            const studeval_house *house, const int64_t *put_in,
                                            uint64_t most_chips, int64_t *payouts, size_t *row) {
    enum { ROWS = 48, HANDS = ROWS * STUDEVAL_SEATS }; /* for one call of the batch kernel */
    const size_t seats = deals->seats, first = *row;
    studeval_checked_deal checked[ROWS];
    unsigned others[ROWS];
    uint8_t is_whole[HANDS];
    uint16_t high[HANDS], low[HANDS];
    studeval_status refusal = STUDEVAL_OK;
    size_t rows = 0;
    for (; rows < ROWS && first + rows < deals->rows; rows++)
        if ((refusal = studeval_check_row(deals, first + rows, &checked[rows],
                                          is_whole + rows * seats, &others[rows])))
            break;
    studeval_evaluate_rows((const uint8_t *)deals->cards + first * seats * deals->width, is_whole,
                           rows * seats, deals->width, house->game, STUDEVAL_FASTEST, high, low);
    for (size_t nth = 0, at = 0; nth < rows; nth++, at += seats, ++*row) {
        const studeval_checked_deal *deal = &checked[nth];
        const studeval_showdown showdown = {house,    seats,       deal->live,     high + at,
                                            low + at, deal->cards, deal->community};
        if (others[nth])
            studeval_score_seats(&showdown, others[nth], high + at, low + at);
        const studeval_status status = studeval_check_and_pay(&showdown, put_in + *row * seats,
                                                              most_chips, payouts + *row * seats);
        if (status)
            return status;
    }
    return refusal;
}

size_t studeval_settle_rows(const studeval_deals *deals, const studeval_house *house,
                            const int64_t *put_in, int64_t *payouts) {
    size_t row = 0;
    while (row < deals->rows)
        if (studeval_settle_some(deals, house, put_in, STUDEVAL_MOST_SETTLED, payouts, &row))
            break;
    return row;
}

studeval_status studeval_settle(const studeval_table *table, const int64_t *put_in,
                                const int8_t *cards, unsigned live, int community,
                                int64_t *payouts) {
    const int8_t shared =
        (int8_t)(community < -1 || community > STUDEVAL_DECK ? STUDEVAL_DECK : community);
    uint8_t is_live[STUDEVAL_SEATS];
    const studeval_deals deals = {1,       table->seats, STUDEVAL_MOST_CARDS, 0, cards, is_live,
                                  &shared, NULL};
    size_t row = 0;
    if (live >> table->seats)
        return STUDEVAL_BAD_SEAT;
    for (size_t seat = 0; seat < STUDEVAL_SEATS; seat++)
        is_live[seat] = live >> seat & 1;
    return studeval_settle_some(&deals, &table->house, put_in, STUDEVAL_MOST_CHIPS, payouts, &row);
}
