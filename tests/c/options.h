/* Sets every house rule that is a choice, for the random checks and for the fuzzer. */
#ifndef STUDEVAL_TEST_OPTIONS_H
#define STUDEVAL_TEST_OPTIONS_H

#include "studeval.h"

/* `choose(source, count)` picks one of `count` values. */
static inline void choose_options(studeval_rules *rules, int (*choose)(void *, int), void *source) {
    rules->game = (studeval_game)choose(source, STUDEVAL_GAME_COUNT);
    rules->bring_in_tie = (studeval_tie)choose(source, 2);
    rules->opener_tie = (studeval_tie)choose(source, 2);
    rules->odd_chip = (studeval_tie)choose(source, 3);
    rules->first_raise = (studeval_first_raise)choose(source, 2);
    rules->open_pair = (studeval_open_pair)choose(source, 4);
    rules->short_all_in = (studeval_short_all_in)choose(source, 2);
    rules->uncapped_heads_up = choose(source, 2);
    rules->free_fold = choose(source, 2);
    rules->burns = choose(source, 2);
}

#endif
