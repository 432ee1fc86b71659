/* One round of fixed-limit betting. This mirrors Round in studeval/table/betting.py, with the same
 * names, and the tests check that the two agree. Round's lists of seats are sets of bits here. */
#ifndef STUDEVAL_BETTING_H
#define STUDEVAL_BETTING_H

#include "cards.h"
#include "table/pay.h"

/* Round's bets[seat], for a seat that had chips when the street began. */
static inline int64_t studeval_bet(const studeval_play *play, unsigned seat) {
    return play->put_in[seat] - play->matched;
}

/* What a seat would have in on this street if it went all-in: bets[seat] + stacks[seat]. */
static inline int64_t studeval_all_in(const studeval_play *play, unsigned seat) {
    return play->starting_stacks[seat] - play->matched;
}

static inline int studeval_is_alone(unsigned seats) { return !(seats & (seats - 1)); }

/* The first of some seats, going clockwise from `first`, which may be 8. */
static inline unsigned studeval_clockwise(unsigned seats, unsigned first) {
    return (first + studeval_lowest_bit((seats << STUDEVAL_SEATS | seats) >> first)) %
           STUDEVAL_SEATS;
}

/* What a seat has in on this street after bringing it in, betting or raising. */
static inline int64_t studeval_total_after(const studeval_table *table, const studeval_play *play,
                                           unsigned seat, unsigned action) {
    const studeval_round *round = &play->round;
    const int64_t step = action == STUDEVAL_DOUBLE_BET ? table->big_bet : round->step;
    const int64_t full = action == STUDEVAL_BRING_IN ? table->bring_in : round->level + step;
    return studeval_lesser(full, studeval_all_in(play, seat));
}

/* Nobody bets unless they and some opponent can each put in more than `top`. */
static inline int studeval_can_go_above(const studeval_play *play, unsigned seat, int64_t top) {
    if (play->round.shortest - play->matched > top) /* everybody can, as is usual */
        return !studeval_is_alone(play->round.turns);
    for (unsigned others = play->round.turns & ~(1u << seat); others; others &= others - 1)
        if (studeval_all_in(play, studeval_lowest_bit(others)) > top)
            return studeval_all_in(play, seat) > top;
    return 0;
}

static inline int studeval_may_double(const studeval_table *table, const studeval_play *play,
                                      unsigned seat) {
    const int entitled = table->open_pair == STUDEVAL_ANYONE || play->round.open_pairs >> seat & 1;
    return entitled && studeval_total_after(table, play, seat, STUDEVAL_DOUBLE_BET) >
                           studeval_total_after(table, play, seat, STUDEVAL_BET_RAISE);
}

static inline int studeval_has_matched(const studeval_play *play, unsigned seat) {
    for (unsigned other = 0; other < STUDEVAL_SEATS; other++)
        if (play->put_in[other] > play->put_in[seat])
            return 0;
    return 1;
}

/* Passes the turn to a seat that has put in `bet` on this street, and finds its legal actions.
 * Returns 0 if the round is over. */
STUDEVAL_INLINE int studeval_offer(const studeval_table *table, studeval_play *play, unsigned seat,
                                   int64_t bet) {
    const studeval_round *round = &play->round;
    if (!round->to_act)
        return 0;
    if (studeval_is_alone(round->turns) && studeval_has_matched(play, seat))
        return 0;
    const int64_t owed = round->top - bet;
    unsigned may_fold, may_raise, legal;
    if (round->bring_in_due) {
        may_fold = seat != round->forced;
        may_raise = (unsigned)studeval_can_go_above(play, seat, table->bring_in);
        legal = 1 << STUDEVAL_BRING_IN;
    } else {
        /* A seat that has acted had matched the top, so `owed` is how far the top has risen
         * since. */
        const unsigned reopened = (~round->acted >> seat & 1) | (2 * owed >= round->step);
        may_fold = (owed != 0) | table->free_fold;
        may_raise =
            reopened & (round->wagers_left > 0) & studeval_can_go_above(play, seat, round->top);
        legal = 1 << STUDEVAL_CHECK_CALL;
        if (round->open_pairs && may_raise && studeval_may_double(table, play, seat))
            legal |= 1 << STUDEVAL_DOUBLE_BET;
    }
    play->actor = (int8_t)seat;
    play->legal = (uint8_t)(legal | may_fold << STUDEVAL_FOLD | may_raise << STUDEVAL_BET_RAISE);
    play->to_call = studeval_lesser(owed, studeval_all_in(play, seat) - bet);
    return 1;
}

/* Starts a round, of which `turns` is already set. At least two seats must have chips. */
STUDEVAL_INLINE void studeval_start_round(const studeval_table *table, studeval_play *play,
                                          unsigned street, unsigned opener) {
    studeval_round *round = &play->round;
    const int is_uncapped = table->uncapped_heads_up && studeval_count_bits(play->live) == 2;
    round->top = round->level = 0;
    round->step = street < 5 ? table->small_bet : table->big_bet;
    round->wagers_left = is_uncapped ? INT64_MAX : table->most_wagers;
    round->to_act = round->turns;
    round->acted = 0;
    round->open_pairs = table->open_pair == STUDEVAL_NOBODY ? 0 : play->pairs;
    round->bring_in_due = street == 3;
    round->forced = (uint8_t)opener;
    studeval_offer(table, play, studeval_clockwise(round->turns, opener), 0);
}

static inline int64_t studeval_wager(const studeval_table *table, studeval_play *play,
                                     unsigned seat, unsigned action) {
    studeval_round *round = &play->round;
    const int64_t total = studeval_total_after(table, play, seat, action);
    round->bring_in_due = 0;
    if (action == STUDEVAL_BRING_IN) {
        round->top = table->bring_in; /* even if posted short */
        if (table->first_raise == STUDEVAL_ON_TOP)
            round->level = table->bring_in;
        return total;
    }
    if (action == STUDEVAL_DOUBLE_BET) {
        round->step = table->big_bet;
        round->open_pairs = 0;
    }
    const int64_t rise = total - round->level;
    if (rise == round->step ||
        (table->short_all_in == STUDEVAL_HALF_BET && 2 * rise >= round->step)) {
        round->level = total;
        round->wagers_left--;
        round->acted = 0;
    }
    round->top = total;
    return total;
}

/* Plays a legal action. Returns 0 if that ends the round. */
STUDEVAL_INLINE int studeval_round_act(const studeval_table *table, studeval_play *play,
                                       unsigned action) {
    studeval_round *round = &play->round;
    const unsigned seat = (unsigned)play->actor, own = 1u << seat;
    const unsigned next = studeval_clockwise(round->turns, seat + 1);
    const int64_t next_bet =
        studeval_bet(play, next); /* read early, so as not to wait for a store */
    if (action == STUDEVAL_FOLD) {
        play->live &= (uint8_t)~own;
        round->turns &= (uint8_t)~own;
        round->open_pairs &= (uint8_t)~own;
    } else {
        int64_t chips = play->to_call;
        if (action != STUDEVAL_CHECK_CALL) {
            chips = studeval_wager(table, play, seat, action) - studeval_bet(play, seat);
            round->to_act = round->turns;
        }
        play->put_in[seat] += chips;
        play->pot += chips;
        if (play->put_in[seat] == play->starting_stacks[seat])
            round->turns &= (uint8_t)~own;
        round->acted |= (uint8_t)own;
    }
    round->to_act &= (uint8_t)~own;
    return studeval_offer(table, play, next, next_bet);
}

#endif
