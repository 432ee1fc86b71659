/* Plays, searches and batches hands under random rules, with short and empty stacks. */
#include "check.h"
#include "options.h"
#include "table/rows.h"

static int choice(void *r, int count) { return (int)below(r, (uint32_t)count); }

studeval_table random_table(run *r) {
    studeval_rules rules = studeval_default_rules();
    studeval_table table;
    const int64_t chip = below(r, 5) ? 1 : INT64_C(1) << 40;
    rules.small_bet = (2 + below(r, 10)) * chip;
    rules.big_bet = rules.small_bet * (1 + below(r, 3));
    rules.ante = below(r, 3) * chip;
    rules.bring_in = 1 + below(r, (uint32_t)(rules.small_bet / chip) - 1) * chip;
    rules.max_raises = (int64_t)below(r, 6) - 1;
    rules.rake_numerator = below(r, 2) * 7;
    rules.rake_cap = (int64_t)below(r, 5) - 1;
    choose_options(&rules, choice, r);
    const int seats = below(r, 3) ? 2 + (int)below(r, 7) : STUDEVAL_SEATS;
    REQUIRE(!studeval_make_table(&table, &rules, seats));
    return table;
}

static void random_stacks(run *r, const studeval_table *table, int64_t *stacks) {
    const uint32_t deepest = below(r, 2) ? 12 : 300;
    for (size_t seat = 0; seat < table->seats; seat++)
        stacks[seat] = below(r, deepest) * (table->small_bet / 4 + 1);
}

static int64_t legal_action(run *r, unsigned legal) {
    for (;;) {
        uint32_t action = below(r, STUDEVAL_ACTIONS);
        if (legal >> action & 1 && (action != STUDEVAL_FOLD || !below(r, 8)))
            return action;
    }
}

/* A resample of a resample is the same: neither has kept anything that the seat cannot see. */
static void check_search(run *r, const studeval_table *table, const studeval_play *play) {
    const int64_t seat = below(r, table->seats);
    studeval_play once, twice;
    double shares[2];
    memcpy(&once, play, sizeof once);
    memcpy(&twice, play, sizeof twice);
    REQUIRE(!studeval_resample(table, &twice, seat, 1));
    REQUIRE(!studeval_equity(table, &once, seat, 20, 3, &shares[0]));
    REQUIRE(!studeval_equity(table, &twice, seat, 20, 3, &shares[1]));
    REQUIRE(!studeval_resample(table, &once, seat, 2) &&
            !studeval_resample(table, &twice, seat, 2));
    REQUIRE(!memcmp(&once, &twice, sizeof once) && shares[0] == shares[1]);
    REQUIRE(studeval_resample(table, &once, table->seats, 2) == STUDEVAL_BAD_SEAT);
    int8_t known[STUDEVAL_SEATS * STUDEVAL_DOWN_CARDS];
    for (size_t at = 0; at < sizeof known; at++)
        known[at] = below(r, 6) ? -1 : (int8_t)below(r, STUDEVAL_DECK + 1);
    const studeval_status status = studeval_resample_with_known(table, &once, seat, 3, known);
    REQUIRE(!status || !memcmp(once.cards, twice.cards, sizeof once.cards));
    sign(r, status);
    sign(r, once.cards[1][0] + (uint64_t)(shares[0] * 1024));
}

/* Paid again from its chips and cards alone, a finished hand gives the same. */
static void check_payout(run *r, const studeval_table *table, const studeval_play *play) {
    const size_t seats = table->seats;
    int64_t *payoffs = malloc(seats * 8), *stacks = malloc(seats * 8), *payouts = malloc(seats * 8),
            raked = 0;
    int8_t *cards = malloc(seats * STUDEVAL_MOST_CARDS);
    for (size_t at = 0; at < seats * STUDEVAL_MOST_CARDS; at++) {
        const size_t seat = at / STUDEVAL_MOST_CARDS, nth = at % STUDEVAL_MOST_CARDS;
        cards[at] = (int8_t)(nth < play->dealt[seat] ? play->cards[seat][nth] : -1);
    }
    studeval_payoffs(table, play, payoffs);
    studeval_stacks(table, play, stacks);
    const studeval_status status =
        studeval_settle(table, play->put_in, cards, play->live, play->community, payouts);
    REQUIRE(status == (play->live ? STUDEVAL_OK : STUDEVAL_BAD_SEAT));
    for (size_t seat = 0; seat < seats; seat++) {
        REQUIRE(stacks[seat] >= 0 && stacks[seat] == play->starting_stacks[seat] + payoffs[seat]);
        REQUIRE(status || payoffs[seat] == payouts[seat] - play->put_in[seat]);
        sign(r, (uint64_t)payoffs[seat]);
        raked -= payoffs[seat];
    }
    REQUIRE(raked >= 0 && raked <= table->house.rake_cap &&
            (table->house.rake_numerator || !raked));
    free(payoffs), free(stacks), free(payouts), free(cards);
}

static void check_hands(run *r, const studeval_table *table) {
    static const int64_t bad[] = {-1, 5, 32, 33, 64, 65, INT64_MAX, INT64_MIN};
    int64_t *stacks = malloc(table->seats * sizeof *stacks);
    for (uint64_t seed = 0; seed < 150; seed++) {
        studeval_play play, before;
        random_stacks(r, table, stacks);
        if (seed % 8)
            REQUIRE(!studeval_deal_with_stacks(table, &play, seed, stacks));
        else
            studeval_deal(table, &play, seed);
        for (;;) {
            int64_t action = below(r, 2) ? bad[below(r, 8)] : below(r, STUDEVAL_ACTIONS);
            memcpy(&before, &play, sizeof play);
            if ((uint64_t)action >= STUDEVAL_ACTIONS || !(play.legal >> action & 1))
                REQUIRE(studeval_act(table, &play, action) == STUDEVAL_ILLEGAL_ACTION);
            stacks[seed % table->seats] = seed % 2 ? -1 : INT64_MAX;
            REQUIRE(studeval_deal_with_stacks(table, &play, seed, stacks) == STUDEVAL_BAD_CHIPS);
            REQUIRE(!memcmp(&before, &play, sizeof play));
            if (!below(r, 40))
                check_search(r, table, &play);
            if (play.actor < 0)
                break;
            REQUIRE(!studeval_act(table, &play, legal_action(r, play.legal)));
        }
        sign(r, play.key);
        check_payout(r, table, &play);
    }
    free(stacks);
}

/* As studeval/vector/observation.py lays it out, but keeping so few turns that many are left out.
 */
static studeval_observation observation_for(size_t seats) {
    enum { SEAT = 65, KEPT = 2 };
    const size_t seventh = 111 + seats * SEAT, turns = seventh + STUDEVAL_DECK + seats;
    const studeval_offsets at = {0,       52,
                                 104,     109,
                                 110,     111,
                                 seventh, turns - seats,
                                 turns,   turns + seats * STUDEVAL_STREETS * KEPT,
                                 52,      53,
                                 54,      55,
                                 60,      SEAT,
                                 KEPT};
    return (studeval_observation){at, seats, 16};
}

/* A view of a row gives the observation that the row does. */
static void check_views(run *r, const studeval_plays *rows, const studeval_observation *form) {
    const int64_t chosen = below(r, (uint32_t)rows->size);
    const size_t width = form->at.size;
    float *vectors = malloc(rows->size * width * sizeof *vectors),
          *vector = malloc(width * sizeof *vector);
    studeval_observe_rows(rows, form, vectors);
    if (rows->legal[chosen]) {
        studeval_view view;
        studeval_view_rows(rows, &chosen, 1, &view);
        uint8_t *moves = malloc(view.log.count + 1);
        studeval_copy_logs(&view, 1, rows->moves, moves);
        studeval_observe_views(&view, 1, moves, form, vector);
        REQUIRE(!memcmp(vector, vectors + (size_t)chosen * width, width * sizeof *vector));
        for (size_t i = 0; i < width; i++)
            sign(r, (uint64_t)(int64_t)(vector[i] * 16));
        int64_t action;
        studeval_tight_views(&view, 1, (studeval_game)rows->table->house.game,
                             (int64_t[]){4, 4, 8, 8, 8}, &action);
        REQUIRE(view.play.legal >> action & 1);
        sign(r, (uint64_t)action);
        studeval_resample_views(
            &(studeval_plays){rows->table, 1, 0, 1, rows->space, rows->moves, rows->plays + chosen,
                              rows->legal + chosen, rows->deals + chosen, rows->fixed + chosen,
                              rows->logs + chosen, rows->streets + chosen, NULL},
            &view, moves, 1);
        free(moves);
    }
    free(vectors), free(vector);
}

/* Logs start with room for one move, so that each has to grow several times. */
static void check_rows(run *r, const studeval_table *table) {
    enum { ROWS = 12 };
    const size_t seats = table->seats;
    const studeval_observation form = observation_for(seats);
    studeval_space space = {ROWS, ROWS};
    studeval_plays rows = {table,
                           7,
                           0,
                           ROWS,
                           &space,
                           malloc(ROWS),
                           malloc(ROWS * sizeof *rows.plays),
                           calloc(ROWS, 1),
                           calloc(ROWS, 8),
                           calloc(ROWS, 8),
                           calloc(ROWS, sizeof *rows.logs),
                           malloc(ROWS * sizeof *rows.streets),
                           malloc(ROWS * sizeof *rows.observers)};
    int64_t actions[ROWS], *chips = malloc(ROWS * seats * sizeof *chips);
    uint8_t is_legal[ROWS * STUDEVAL_ACTIONS];
    const size_t places = seats * STUDEVAL_MOST_CARDS;
    int8_t *cards = memset(malloc(ROWS * places), -1, ROWS * places);
    int64_t backwards[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        rows.logs[row] = (studeval_log){row, 0, 1};
        backwards[row] = (int64_t)(ROWS - 1 - row);
        for (size_t card = 0; card < 4 * row; card++)
            cards[row * places + below(r, (uint32_t)places)] = (int8_t)card;
        random_stacks(r, table, chips + row * seats);
    }
    REQUIRE(studeval_deal_rows(&rows, chips, seats, cards, places) == ROWS);
    for (int step = 0; step < 120; step++) {
        studeval_legal_rows(&rows, is_legal);
        const int64_t *chosen = step % 2 ? backwards : NULL;
        uint8_t is_taken[ROWS] = {0};
        for (size_t at = 0; at < ROWS; at++) {
            const uint8_t legal = rows.legal[chosen ? (size_t)chosen[at] : at];
            actions[at] = legal ? legal_action(r, legal) : -1;
        }
        rows.moves = realloc(rows.moves, space.needed);
        REQUIRE(studeval_act_rows(&rows, actions, chosen, ROWS, is_taken) == ROWS);
        check_views(r, &rows, &form);
        studeval_payoffs_rows(&rows, chips);
        sign(r, (uint64_t)chips[below(r, ROWS)]);
        sign(r, is_legal[below(r, ROWS)]);
        studeval_stacks_rows(&rows, chips);
        REQUIRE(step % 3 || studeval_deal_rows(&rows, chips, seats, NULL, 0) == ROWS);
    }
    uint8_t deck[STUDEVAL_DECK] = {0};
    REQUIRE(studeval_deal_deck(table, rows.plays, deck) == STUDEVAL_DUPLICATE_CARD);
    deck[0] = STUDEVAL_DECK;
    REQUIRE(studeval_deal_deck(table, rows.plays, deck) == STUDEVAL_BAD_CARD);
    void *blocks[] = {rows.moves,   rows.plays,     rows.legal, rows.deals, rows.logs,
                      rows.streets, rows.observers, chips,      rows.fixed, cards};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

void check_table(run *r, const studeval_table *table) {
    check_hands(r, table);
    check_rows(r, table);
}

#define REFUSED(field, value, status)                                                              \
    do {                                                                                           \
        studeval_rules bad = studeval_default_rules();                                             \
        bad.field = value;                                                                         \
        REQUIRE(studeval_make_table(&table, &bad, 2) == status && table.seats == 6);               \
    } while (0)

void check_bad_tables(void) {
    const studeval_rules rules = studeval_default_rules();
    studeval_table table;
    REQUIRE(!studeval_make_table(&table, &rules, 6));
    REQUIRE(studeval_make_table(&table, &rules, 1) == STUDEVAL_BAD_SEAT);
    REQUIRE(studeval_make_table(&table, &rules, 9) == STUDEVAL_BAD_SEAT);
    REFUSED(game, STUDEVAL_GAME_COUNT, STUDEVAL_BAD_GAME);
    REFUSED(bring_in, 0, STUDEVAL_BAD_RULES);
    REFUSED(bring_in, 10, STUDEVAL_BAD_RULES);
    REFUSED(big_bet, 9, STUDEVAL_BAD_RULES);
    REFUSED(big_bet, INT64_MAX, STUDEVAL_BAD_RULES);
    REFUSED(ante, -1, STUDEVAL_BAD_RULES);
    REFUSED(max_raises, -2, STUDEVAL_BAD_RULES);
    REFUSED(rake_numerator, 101, STUDEVAL_BAD_RULES);
    REFUSED(rake_denominator, 0, STUDEVAL_BAD_RULES);
    REFUSED(opener_tie, STUDEVAL_BY_BEST_FIVE, STUDEVAL_BAD_RULES);
    REFUSED(open_pair, (studeval_open_pair)4, STUDEVAL_BAD_RULES);
    REFUSED(burns, 2, STUDEVAL_BAD_RULES);
}
