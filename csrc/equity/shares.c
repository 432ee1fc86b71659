/* How a pot is split, with no odd chips. */
#include "equity/equity.h"

int studeval_high_share(int high_ways, int low_ways) {
    int at_stake = low_ways == STUDEVAL_NO_LOW ? STUDEVAL_WHOLE_POT : STUDEVAL_WHOLE_POT / 2;
    return high_ways ? at_stake / high_ways : 0;
}

int studeval_low_share(int low_ways) {
    return low_ways && low_ways != STUDEVAL_NO_LOW ? STUDEVAL_WHOLE_POT / 2 / low_ways : 0;
}
