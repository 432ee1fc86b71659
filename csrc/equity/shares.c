/* How a pot is split, with no odd chips, and how tallies add up. */
#include <string.h>

#include "equity/equity.h"

int studeval_high_share(int high_ways, int low_ways) {
    int at_stake = low_ways == STUDEVAL_NO_LOW ? STUDEVAL_WHOLE_POT : STUDEVAL_WHOLE_POT / 2;
    return high_ways ? at_stake / high_ways : 0;
}

int studeval_low_share(int low_ways) {
    return low_ways && low_ways != STUDEVAL_NO_LOW ? STUDEVAL_WHOLE_POT / 2 / low_ways : 0;
}

void studeval_add_tally(studeval_tally *total, const studeval_tally *more) {
    double ours[sizeof *total / sizeof(double)], theirs[sizeof ours / sizeof *ours];
    memcpy(ours, total, sizeof ours);
    memcpy(theirs, more, sizeof theirs);
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++)
        ours[i] += theirs[i];
    memcpy(total, ours, sizeof ours);
}
