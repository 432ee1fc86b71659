/* What each first action is worth in one deal, by random rollouts. No Python runs in the program:
 * it only writes the betting table, beforehand.
 *
 *   python -c "import studeval as s; print(s.BettingTable(s.Rules(), 6).c_source())" > table.c
 *   include=$(python -c "import studeval; print(studeval.get_include())")
 *   cc -std=c11 -O3 -I "$include" rollouts.c table.c "$include/studeval.c" -o rollouts
 */
#include <stdio.h>
#include <stdlib.h>

#include "studeval.h"

extern const studeval_table betting_table;

/* Folds a fifth of the time, raises a fifth, and otherwise calls. */
static void play_out(studeval_play *hand) {
    while (hand->actor >= 0) {
        int roll = rand() % 5;
        int wish = roll == 0 ? STUDEVAL_FOLD : roll == 1 ? STUDEVAL_BET_RAISE : STUDEVAL_CHECK_CALL;
        if (studeval_act(&betting_table, hand, wish) != STUDEVAL_OK)
            studeval_act(&betting_table, hand, STUDEVAL_CHECK_CALL);
    }
}

int main(void) {
    enum { ROLLOUTS = 100000 };
    static const char *const names[] = {"fold", "call", "raise", "bring in", "double"};
    studeval_play start;
    studeval_deal(&betting_table, &start, 1);
    studeval_act(&betting_table, &start, STUDEVAL_BRING_IN);
    printf("seat %d is to call %d\n", start.actor, (int)start.to_call);

    for (int action = 0; action < STUDEVAL_ACTIONS; action++) {
        int64_t payoffs[STUDEVAL_SEATS], won = 0;
        if (!(start.legal >> action & 1))
            continue;
        for (int rollout = 0; rollout < ROLLOUTS; rollout++) {
            studeval_play hand = start; /* with the same cards to come */
            studeval_act(&betting_table, &hand, action);
            play_out(&hand);
            studeval_payoffs(&betting_table, &hand, payoffs);
            won += payoffs[start.actor];
        }
        printf("%s: %+.2f chips\n", names[action], (double)won / ROLLOUTS);
    }
    return 0;
}
