/* A bot that searches by rollouts, in a heads-up match against one that plays at random. It never
 * looks at a card that its seat cannot see. The program needs no Python:
 *
 *   include=$(python -c "import studeval; print(studeval.get_include())")
 *   cc -std=c11 -O3 -I "$include" rollouts.c "$include/studeval.c" -o rollouts
 */
#include <stdio.h>
#include <stdlib.h>

#include "studeval.h"

enum { HANDS = 2000, ROLLOUTS = 100, SEARCHER = 0 };

/* Folds a fifth of the time, raises a fifth, and otherwise calls. */
static int random_action(const studeval_play *hand) {
    const int roll = rand() % 5;
    const int wish = roll == 0   ? STUDEVAL_FOLD
                     : roll == 1 ? STUDEVAL_BET_RAISE
                                 : STUDEVAL_CHECK_CALL;
    if (hand->legal >> wish & 1)
        return wish;
    return hand->legal >> STUDEVAL_CHECK_CALL & 1 ? STUDEVAL_CHECK_CALL : STUDEVAL_BRING_IN;
}

/* What the actor wins by taking an action, if both then play at random. */
static int64_t roll_out(const studeval_table *table, studeval_play hand, int action) {
    const int seat = hand.actor;
    int64_t payoffs[STUDEVAL_SEATS];
    studeval_act(table, &hand, action);
    while (hand.actor >= 0)
        studeval_act(table, &hand, random_action(&hand));
    studeval_payoffs(table, &hand, payoffs);
    return payoffs[seat];
}

/* Tries every legal action on the same deals, each of which fits what the actor has seen. */
static int search(const studeval_table *table, const studeval_play *hand) {
    int64_t won[STUDEVAL_ACTIONS] = {0};
    int best = -1;
    for (int rollout = 0; rollout < ROLLOUTS; rollout++) {
        studeval_play guess = *hand;
        studeval_resample(table, &guess, hand->actor, (uint64_t)rand());
        for (int action = 0; action < STUDEVAL_ACTIONS; action++)
            if (hand->legal >> action & 1)
                won[action] += roll_out(table, guess, action);
    }
    for (int action = 0; action < STUDEVAL_ACTIONS; action++)
        if (hand->legal >> action & 1 && (best < 0 || won[action] > won[best]))
            best = action;
    return best;
}

int main(void) {
    const int64_t stacks[] = {200, 150};
    studeval_rules rules = studeval_default_rules();
    studeval_table table;
    rules.max_raises = STUDEVAL_UNLIMITED;
    const studeval_status status = studeval_make_table(&table, &rules, 2);
    if (status) {
        fprintf(stderr, "%s\n", studeval_status_text(status));
        return 1;
    }

    int64_t won = 0;
    for (uint64_t seed = 0; seed < HANDS; seed++) {
        studeval_play hand;
        int64_t payoffs[STUDEVAL_SEATS];
        studeval_deal_with_stacks(&table, &hand, seed, stacks);
        while (hand.actor >= 0)
            studeval_act(&table, &hand,
                         hand.actor == SEARCHER ? search(&table, &hand) : random_action(&hand));
        studeval_payoffs(&table, &hand, payoffs);
        won += payoffs[SEARCHER];
    }
    printf("over %d hands, the searcher wins %+.1f chips a hand\n", HANDS, (double)won / HANDS);
    return 0;
}
