/* The loops that the benchmarks time from C. */
#include <string.h>

#include "studeval.h"

/* The limit for any evaluator: read every card and write two scores, which here mean nothing. */
void limit_loop(const uint8_t *restrict cards, size_t rows, uint16_t *restrict high,
                uint16_t *restrict low) {
    enum { RUN = 16 }; /* rows at a time, so that the compiler moves whole vectors */
    for (size_t row = 0; row + RUN <= rows; row += RUN, cards += 7 * RUN) {
        uint8_t sums[2 * RUN];
        __builtin_prefetch(cards + 1024), __builtin_prefetch(cards + 1088);
        for (size_t i = 0; i < RUN; i++) {
            sums[i] = cards[i] + cards[RUN + i] + cards[2 * RUN + i] + cards[3 * RUN + i];
            sums[RUN + i] = cards[4 * RUN + i] + cards[5 * RUN + i] + cards[6 * RUN + i];
        }
        memcpy(high + row, sums, sizeof sums);
        memcpy(low + row, sums, sizeof sums);
    }
}

/* The plain way to write a lookup evaluator: sum seven 64-bit keys, load once from a 256 KB table,
 * and store four bytes. It checks nothing, and has no flushes. */
void plain_loop(const uint8_t *restrict cards, size_t rows, const uint64_t *restrict keys,
                const uint32_t *restrict table, uint32_t *restrict out) {
    for (size_t row = 0; row < rows; row++, cards += 7) {
        uint64_t sum = 0;
        for (int i = 0; i < 7; i++)
            sum += keys[cards[i]];
        out[row] = table[sum >> 48];
    }
}

static inline uint64_t last_three(studeval_hand four, size_t below) {
    uint64_t total = 0;
    for (size_t e = 2; e < below; e++) {
        studeval_hand five = studeval_add_card(four, e);
        for (size_t f = 1; f < e; f++) {
            studeval_hand six = studeval_add_card(five, f);
            for (size_t g = 0; g < f; g++) {
                studeval_score score =
                    studeval_score_hand(studeval_add_card(six, g), STUDEVAL_STUD8);
                total += score.high + score.low;
            }
        }
    }
    return total;
}

static uint64_t walk(studeval_hand hand, size_t below, size_t to_come) {
    uint64_t total = 0;
    if (to_come == 3)
        return last_three(hand, below);
    for (size_t card = to_come - 1; card < below; card++)
        total += walk(studeval_add_card(hand, card), card, to_come - 1);
    return total;
}

/* Scores all 133,784,560 hands with the running sum, and adds up both halves. */
uint64_t all_hands(void) { return walk(studeval_empty_hand(), STUDEVAL_DECK, 7); }

extern const studeval_table betting_table; /* from c_source(), which the release has too */

/* Plays hands by the policy of workloads.py. Adds up the pots, and what seat 0 wins. */
void whole_hands(uint64_t hands, int64_t totals[2]) {
    uint64_t random = 1;
    totals[0] = totals[1] = 0;
    for (uint64_t seed = 0; seed < hands; seed++) {
        studeval_play hand;
        int64_t payoffs[STUDEVAL_SEATS];
        studeval_deal(&betting_table, &hand, seed);
        while (hand.actor >= 0) {
            random = random * UINT64_C(6364136223846793005) + 1;
            int roll = (int)((random >> 32) * 5 >> 32), wish = 1 + (roll == 4) - (roll == 0);
            int passive =
                hand.legal >> STUDEVAL_CHECK_CALL & 1 ? STUDEVAL_CHECK_CALL : STUDEVAL_BRING_IN;
            studeval_act(&betting_table, &hand, hand.legal >> wish & 1 ? wish : passive);
        }
        studeval_payoffs(&betting_table, &hand, payoffs);
        totals[0] += hand.pot;
        totals[1] += payoffs[0];
    }
}
