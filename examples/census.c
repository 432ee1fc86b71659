/* Scores a hand with the checked call, then every five-card hand with the running sum.
 *
 *   include=$(python -c "import studeval; print(studeval.get_include())")
 *   cc -std=c11 -O3 -I "$include" census.c "$include/studeval.c" -o census
 */
#include <stdio.h>

#include "studeval.h"

static long count_lows(studeval_hand hand, size_t below, int to_come) {
    long lows = 0;
    if (!to_come)
        return studeval_score_hand(hand, STUDEVAL_STUD8).low != 0;
    for (size_t card = 0; card < below; card++)
        lows += count_lows(studeval_add_card(hand, card), card, to_come - 1);
    return lows;
}

int main(void) {
    const uint8_t cards[] = {48, 0, 4, 8, 12, 45, 46}; /* Ac 2c 3c 4c 5c Kd Kh */
    studeval_score score;
    studeval_status status = studeval_evaluate(cards, 7, STUDEVAL_STUD8, &score);
    if (status != STUDEVAL_OK) {
        fprintf(stderr, "%s\n", studeval_status_text(status));
        return 1;
    }
    printf("high %d, low %d\n", score.high, score.low);
    printf("%ld five-card lows\n", count_lows(studeval_empty_hand(), STUDEVAL_DECK, 5));
    return 0;
}
