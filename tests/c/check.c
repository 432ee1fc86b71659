/* Drives the C core with no Python: for sanitizers, other processors and other compilers.
 *
 * It checks the kernels against one another, and prints a signature of seeded scores, equities and
 * hands that every build must agree on. Buffers come from malloc at their exact size, so that a
 * read past the end is caught.
 */
#include <inttypes.h>
#include <pthread.h>

#include "arrays/arrays.h"
#include "check.h"
#include "equity/equity.h"

static void check_scores(run *r, size_t rows, size_t count, studeval_game game) {
    uint8_t *cards = malloc(rows * count), five[2][5];
    uint16_t *high = malloc(2 * rows), *low = malloc(2 * rows);
    size_t scored;
    REQUIRE(cards && high && low);
    for (size_t row = 0; row < rows; row++) {
        uint64_t deck = FULL_DECK;
        for (size_t i = 0; i < count; i++)
            cards[row * count + i] = draw(r, &deck);
    }
    for (studeval_kernel kernel = STUDEVAL_FASTEST; kernel <= STUDEVAL_PORTABLE; kernel++) {
        memset(high, 0xFF, 2 * rows);
        memset(low, 0xFF, 2 * rows);
        REQUIRE(!studeval_evaluate_many(cards, rows, count, game, kernel, high, low, &scored));
        for (size_t row = 0; row < rows; row++) {
            studeval_score score;
            REQUIRE(!studeval_evaluate(cards + row * count, count, game, &score));
            REQUIRE(score.high == high[row] && score.low == low[row]);
            uint64_t packed = 0;
            for (size_t i = 0; i < count; i++)
                packed |= (uint64_t)cards[row * count + i] << 8 * i;
            REQUIRE(studeval_evaluate_packed(packed, count, game) == (high[row] | low[row] << 16));
            sign(r, (uint64_t)score.high << 16 | score.low);
        }
        for (int trial = 0; trial < 100; trial++) {
            size_t row = below(r, (uint32_t)rows), at = below(r, (uint32_t)count);
            size_t other = (at + 1 + below(r, (uint32_t)count - 1)) % count;
            uint8_t *hand = cards + row * count, good = hand[at];
            studeval_score score;
            REQUIRE(!studeval_best_five(hand, count, game, &score, five[0], five[1]));
            sign(r, five[score.high == 0][0]);
            sign(r, (uint64_t)studeval_rank_board(hand, 1 + at % 4, game));
            hand[at] = trial % 2 ? hand[other] : (uint8_t)(STUDEVAL_DECK + below(r, 204));
            studeval_status status =
                studeval_evaluate_many(cards, rows, count, game, kernel, high, low, &scored);
            REQUIRE(status == (trial % 2 ? STUDEVAL_DUPLICATE_CARD : STUDEVAL_BAD_CARD));
            REQUIRE(scored == row);
            hand[at] = good;
        }
    }
    free(cards);
    free(high);
    free(low);
}

/* A vector kernel reads its table before it knows that the cards are good, so any bytes must be
 * safe. Low bytes that repeat give the largest indexes, and so do high ones where a lookup wraps
 * round. */
static void check_any_bytes(size_t count) {
    enum { ROWS = 64 };
    uint8_t *cards = malloc(ROWS * count);
    uint16_t high[ROWS] = {0}, low[ROWS] = {0};
    size_t scored;
    for (unsigned first = 0; first <= UINT8_MAX; first++) {
        for (size_t i = 0; i < ROWS * count; i++)
            cards[i] = (uint8_t)(i % count ? i / count * 4 : first);
        REQUIRE(studeval_evaluate_many(cards, ROWS, count, STUDEVAL_STUD8, STUDEVAL_FASTEST, high,
                                       low, &scored));
        REQUIRE(!scored && !high[0] && !high[ROWS - 1]);
    }
    free(cards);
}

/* Weights are whole numbers here, so every sum is exact. */
static void sign_tally(run *r, const studeval_tally *tally) {
    double sums[sizeof *tally / sizeof(double)];
    memcpy(sums, tally, sizeof sums);
    for (size_t i = 0; i < sizeof sums / sizeof *sums; i++)
        sign(r, (uint64_t)sums[i]);
}

/* The spot has at most two ranges, of two holdings each. */
static void check_drawing(run *r, const studeval_spot *spot) {
    enum { DEALS = 50 };
    uint32_t picks[2 * DEALS];
    double weights[DEALS], chances[2][2];
    studeval_estimate_chances(spot, 9, (double *[]){chances[0], chances[1]});
    REQUIRE(chances[0][0] > 0 && chances[0][0] + chances[0][1] < 1.001);
    studeval_start_chains(spot, DEALS, weights);
    sign(r, (uint64_t)weights[DEALS - 1]);
    studeval_draw(spot, 1, 2, 4, DEALS, picks);
    for (size_t at = 0; at < DEALS * spot->range_count; at++) {
        REQUIRE(at % 2 || spot->range_count < 2 || picks[at] != picks[at + 1]);
        sign(r, picks[at]);
    }
}

/* Seat 0 has one card from a weighted range. Eight seats share a community card. */
static void check_equity(run *r, size_t seats, size_t named, studeval_game game) {
    static const double weights[] = {1, 3};
    static const uint64_t copies[] = {1, 1}, totals[] = {UINT64_C(1) << 40, UINT64_C(1) << 42};
    static const uint32_t guide[] = {0, 1};
    uint64_t holdings[2], in_common[] = {0};
    studeval_subtotal by_holding[2] = {{.weight = 0}};
    studeval_subtotal by_next_card[STUDEVAL_SEATS * STUDEVAL_DECK] = {{.weight = 0}};
    studeval_holdings ranges[] = {
        {1, 2, holdings, weights, copies, totals, guide, copies, in_common, by_holding},
        {255, 2, holdings, weights, copies, NULL, NULL, copies, in_common, NULL}};
    studeval_spot spot = {.game = game,
                          .seats = seats,
                          .range_count = seats == 8 ? 2 : 1,
                          .ranges = ranges,
                          .deck = FULL_DECK,
                          .by_next_card = by_next_card,
                          .scale = 1};
    spot.next_card = seats == 8 ? STUDEVAL_NEXT_COMMUNITY : STUDEVAL_NEXT_DRAWN;
    for (size_t seat = 0; seat < seats; seat++) {
        spot.named[seat] = draw_set(r, &spot.deck, named - (seat == 0));
        spot.draws[seat] = (seats == 8 ? 6 : 7) - named;
    }
    uint64_t left = spot.deck;
    holdings[0] = draw_set(r, &left, 1);
    holdings[1] = draw_set(r, &left, 1);

    studeval_tally tallies[STUDEVAL_SEATS], counted[STUDEVAL_SEATS];
    memset(tallies, 0, sizeof tallies);
    memset(counted, 0, sizeof counted);
    sign(r, studeval_count_fits(&spot, 1000));
    studeval_sample(&spot, 7, seats, 5000, tallies);
    check_drawing(r, &spot);
    static const studeval_step steps[] = {{0, 0, 1, 3},
                                          {UINT64_C(1) << 40, 0, 3, 4},
                                          {UINT64_C(1) << 42, 1, 4, 5},
                                          {UINT64_C(1) << 42, 1, 0, 0},
                                          {UINT64_C(1) << 42, 0, 0, 0}};
    spot.steps = steps;
    check_drawing(r, &spot);
    spot.steps = NULL;
    spot.chain = 64; /* a chain's weight is a whole number too */
    check_drawing(r, &spot);
    studeval_sample(&spot, 8, seats, 1000, tallies);
    studeval_spot plain = spot;
    plain.range_count = 0, plain.next_card = STUDEVAL_NEXT_NONE, plain.in_rings = 1;
    for (size_t seat = 0; seat < seats; seat++)
        plain.draws[seat] += seat == 0;
    studeval_sample(&plain, 8, seats, 1000, tallies);
    if (seats == 2 || named == 6) {
        studeval_piece piece = {{0, 1, 2, 3, 4, 5, 6, 7}, 0, seats == 8 ? 4 : 2, 0, 1, seats == 2};
        studeval_groups groups[] = {{2, 0, holdings, weights, NULL, NULL, NULL},
                                    {2, 0, holdings, weights, NULL, NULL, NULL}};
        int64_t deals = studeval_count(&spot, groups, &piece, counted);
        REQUIRE(deals > 0);
        if (named > 3) { /* there is room to draw the range's card with the run-out */
            static const uint64_t none[] = {0}, starts[] = {0, 2}, members[] = {0, 1},
                                  units[] = {1, 3};
            studeval_tally grouped[STUDEVAL_SEATS];
            memset(grouped, 0, sizeof grouped);
            groups[0] = (studeval_groups){1, 1, none, weights, starts, members, units};
            piece.end /= 2;
            REQUIRE(studeval_count(&spot, groups, &piece, grouped) == deals);
            REQUIRE(!memcmp(grouped, counted, sizeof counted));
        }
        sign(r, (uint64_t)deals);
    }
    for (size_t seat = 0; seat < seats; seat++) {
        studeval_add_tally(&tallies[seat], &counted[seat]);
        sign_tally(r, &tallies[seat]);
    }
    sign(r, (uint64_t)(by_holding[1].shares + by_next_card[60].squares[2]));
}

/* With whole weights, every sum is exact, so the two seats' shares add up to the whole pot. */
static void check_matchup(run *r, size_t dead_count, studeval_game game) {
    uint8_t cards[STUDEVAL_DECK];
    uint64_t deck = FULL_DECK;
    for (size_t i = 0; i < STUDEVAL_DECK; i++)
        cards[i] = draw(r, &deck);
    studeval_matchup *matchup = malloc(sizeof *matchup);
    REQUIRE(studeval_make_matchup(matchup, cards, cards + 8, 39, game) == STUDEVAL_BAD_COUNT);
    REQUIRE(studeval_make_matchup(matchup, cards, cards + 7, 1, game) == STUDEVAL_DUPLICATE_CARD);
    REQUIRE(!studeval_make_matchup(matchup, cards, cards + 8, dead_count, game));
    const size_t size = matchup->size;
    double *weights = malloc(size * sizeof *weights), *out = malloc(size * sizeof *out), total = 0;
    for (size_t i = 0; i < size; i++)
        weights[i] = below(r, 100);
    for (int seat = 0; seat <= 2; seat++) {
        REQUIRE(!(seat < 2 ? studeval_shares(matchup, seat, weights, out)
                           : studeval_unblocked(matchup, weights, out)));
        for (size_t i = 0; i < size; i++) {
            sign(r, (uint64_t)(4 * out[i]));
            total += (seat < 2 ? 1 : -1) * weights[i] * out[i];
        }
    }
    REQUIRE(total == 0);
    REQUIRE(studeval_shares(matchup, 2, weights, out) == STUDEVAL_BAD_SEAT);
    weights[size - 1] = -1;
    REQUIRE(studeval_unblocked(matchup, weights, out) == STUDEVAL_BAD_WEIGHTS);
    free(matchup);
    free(weights);
    free(out);
}

/* Rows of seats with any cards missing, and in the end one row that is anything at all. */
static void check_arrays(run *r, size_t seats, const studeval_house *house) {
    enum { ROWS = 200, WIDTH = 6 };
    int8_t *cards = malloc(ROWS * seats * WIDTH), community[ROWS], dead[ROWS];
    int64_t *put_in = malloc(ROWS * seats * 8), *payouts = malloc(ROWS * seats * 8);
    uint8_t *live = malloc(ROWS * seats);
    studeval_sums *sums = malloc(ROWS * seats * sizeof *sums);
    const studeval_deals deals = {ROWS, seats, WIDTH, 1, cards, live, community, dead};
    const studeval_game game = (studeval_game)house->game;
    for (size_t row = 0, at = 0; row < ROWS; row++) {
        uint64_t deck = FULL_DECK;
        for (size_t seat = 0; seat < seats; seat++, at++) {
            for (size_t i = 0, missing = below(r, 12); i < WIDTH; i++)
                cards[at * WIDTH + i] = (int8_t)(i == missing ? -1 : draw(r, &deck));
            live[at] = !seat || below(r, 4);
            put_in[at] = (int64_t)below(r, 4) << (row % 2 ? 56 : 2);
        }
        community[row] = (int8_t)(below(r, 3) ? -1 : draw(r, &deck));
        dead[row] = (int8_t)draw(r, &deck);
    }
    REQUIRE(studeval_settle_rows(&deals, house, put_in, payouts) == ROWS);
    REQUIRE(studeval_sample_rows(&deals, game, 2, 7, put_in, 0, 300, sums) == ROWS);
    for (size_t at = 0; at < ROWS * seats; at++)
        sign(r, (uint64_t)payouts[at] + (uint64_t)sums[at].shares);
    for (int trial = 0; trial < 300; trial++) {
        cards[below(r, (uint32_t)seats * WIDTH)] = (int8_t)(below(r, 256) - 128);
        REQUIRE(!studeval_settle_rows(&deals, house, put_in, payouts) || trial < 9);
    }
    void *blocks[] = {cards, put_in, payouts, live, sums};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

/* Folded hands are anything at all, and the others are paid from their scores. */
static void check_live(run *r, size_t rows, size_t count, const studeval_table *table) {
    const size_t seats = table->seats, hands = rows * seats;
    uint8_t *cards = malloc(hands * count), *live = malloc(hands);
    uint16_t *high = malloc(2 * hands), *low = malloc(2 * hands);
    int64_t *put_in = malloc(8 * hands), *payouts = malloc(8 * hands), paid[STUDEVAL_SEATS];
    for (size_t hand = 0; hand < hands; hand++) {
        uint64_t deck = FULL_DECK;
        live[hand] = hand % seats == seats - 1 || below(r, 2);
        put_in[hand] = below(r, 4);
        for (size_t i = 0; i < count; i++)
            cards[hand * count + i] = live[hand] ? draw(r, &deck) : (uint8_t)below(r, 256);
    }
    REQUIRE(studeval_evaluate_rows(cards, live, hands, count, 0, 0, high, low) == hands);
    REQUIRE(studeval_settle_scored_rows(&table->house, rows, seats, put_in, high, low, live,
                                        payouts) == rows);
    for (size_t at = 0; at < hands; at += seats) {
        unsigned bits = 0;
        for (size_t seat = 0; seat < seats; seat++) {
            bits |= (unsigned)live[at + seat] << seat;
            sign(r, (uint64_t)payouts[at + seat] << 16 | high[at + seat]);
        }
        REQUIRE(!studeval_settle_scores(table, put_in + at, high + at, low + at, bits, paid));
        REQUIRE(!memcmp(paid, payouts + at, seats * sizeof *paid));
    }
    memset(high, 0, 2 * seats);
    REQUIRE(studeval_settle_scores(table, put_in, high, NULL, 3, paid) == STUDEVAL_NO_HAND);
    REQUIRE(studeval_settle_scores(table, put_in, high, NULL, 0, paid) == STUDEVAL_BAD_SEAT);
    REQUIRE(studeval_settle_scores(table, put_in, high, NULL, 256, paid) == STUDEVAL_BAD_SEAT);
    REQUIRE(!memcmp(paid, payouts + hands - seats, seats * sizeof *paid));
    cards[hands * count - 1] = STUDEVAL_DECK;
    REQUIRE(studeval_evaluate_rows(cards, live, hands, count, 0, 0, high, low) == hands - 1);
    void *blocks[] = {cards, live, high, low, put_in, payouts};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

static void *check_all(void *argument) {
    static const size_t row_counts[] = {1, 15, 16, 17, 31, 32, 33, 512, 513, 545, 5000};
    static const size_t spots[][2] = {{2, 3}, {2, 5}, {4, 6}, {7, 3}, {8, 4}, {8, 6}};
    for (studeval_game game = 0; game < STUDEVAL_GAME_COUNT; game++) {
        for (size_t count = 5; count <= 7; count++)
            for (size_t i = 0; i < sizeof row_counts / sizeof *row_counts; i++)
                check_scores(argument, row_counts[i], count, game);
        for (size_t i = 0; i < sizeof spots / sizeof *spots; i++)
            check_equity(argument, spots[i][0], spots[i][1], game);
        for (size_t dead = 0; dead <= 38; dead += 19)
            check_matchup(argument, dead, game);
    }
    for (size_t which = 0; which < 60; which++) {
        const studeval_table table = random_table(argument);
        check_table(argument, &table);
        if (which < 5) {
            check_arrays(argument, table.seats, &table.house);
            check_live(argument, 1 + 205 * which, 7 - which % 3, &table);
        }
    }
    return NULL;
}

static void check_refusals(void) {
    const uint8_t cards[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    studeval_score score;
    size_t scored;
    REQUIRE(studeval_evaluate(cards, 4, STUDEVAL_STUD8, &score) == STUDEVAL_BAD_COUNT);
    REQUIRE(studeval_evaluate(cards, 8, STUDEVAL_STUD8, &score) == STUDEVAL_BAD_COUNT);
    REQUIRE(studeval_evaluate(cards, 7, STUDEVAL_GAME_COUNT, &score) == STUDEVAL_BAD_GAME);
    REQUIRE(studeval_rank_board(cards, 5, STUDEVAL_RAZZ) == -(int)STUDEVAL_BAD_COUNT);
    for (unsigned high = 0; high <= UINT16_MAX; high++)
        REQUIRE((studeval_category((uint16_t)high) == -1) == (high == 0 || high > 7462));
    for (studeval_kernel kernel = STUDEVAL_NEON; kernel <= STUDEVAL_AVX2; kernel++)
        REQUIRE(studeval_evaluate_many(cards, 1, 7, STUDEVAL_STUD8, kernel, &score.high, &score.low,
                                       &scored) ==
                (kernel == studeval_fastest_kernel() ? STUDEVAL_OK : STUDEVAL_BAD_KERNEL));
}

int main(void) {
    static const char *const kernels[] = {"", "portable", "neon", "avx2"};
    run here = {1, 0}, there = here;
    pthread_t thread;
    check_refusals();
    check_bad_tables();
    for (size_t count = 5; count <= 7; count++)
        check_any_bytes(count);
    REQUIRE(!pthread_create(&thread, NULL, check_all, &there));
    check_all(&here);
    REQUIRE(!pthread_join(thread, NULL));
    REQUIRE(here.signature == there.signature);
    printf("%s %016" PRIx64 "\n", kernels[studeval_fastest_kernel()], here.signature);
    return 0;
}
