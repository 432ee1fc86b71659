/* How a pot is split, with no odd chips, and how tallies are added and summed up. */
#include <string.h>

#include "equity/common.h"

int studeval_high_parts(int high_ways, int low_ways) {
    int at_stake = low_ways == STUDEVAL_NO_LOW ? STUDEVAL_WHOLE_POT : STUDEVAL_WHOLE_POT / 2;
    return high_ways ? at_stake / high_ways : 0;
}

int studeval_low_parts(int low_ways) {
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

/* Adds an outcome's weight to the figures, which are not yet divided by the total. */
static void add_outcome(studeval_figures *f, int high, int low, double weight) {
    f->weight += weight;
    f->equity += weight * (high + low);
    f->high += weight * high;
    f->low += weight * low;
    f->scoop += weight * (high + low == STUDEVAL_WHOLE_POT);
    f->wins_high += weight * (high > 0);
    f->wins_low += weight * (low > 0);
    size_t at = 0;
    while (at < f->count && f->parts[at] < high + low)
        at++;
    if (at == f->count || f->parts[at] != high + low) {
        const size_t later = f->count++ - at;
        memmove(f->parts + at + 1, f->parts + at, later * sizeof *f->parts);
        memmove(f->chances + at + 1, f->chances + at, later * sizeof *f->chances);
        f->parts[at] = high + low;
        f->chances[at] = 0;
    }
    f->chances[at] += weight;
}

/* Returns the variance of the equity, from figures that are not yet divided by their weight. */
static double variance_of(const studeval_figures *f, const double parts[3], double samples) {
    studeval_subtotal sums = {f->weight, f->equity, {f->weight, f->equity, 0}, 0, 0};
    for (size_t at = 0; at < f->count; at++) /* each deal is a part, unless there are `parts` */
        sums.squares[2] += f->chances[at] * f->parts[at] * f->parts[at];
    if (parts[0])
        memcpy(sums.squares, parts, sizeof sums.squares);
    return studeval_variance(&sums, samples);
}

void studeval_variances(const studeval_subtotal *subtotals, size_t count, double *variances) {
    for (const studeval_subtotal *sums = subtotals; sums < subtotals + count; sums++) {
        const double parts = sums->squares[0] ? sums->weight * sums->weight / sums->squares[0] : 0;
        *variances++ = parts ? studeval_variance(sums, parts) : 1;
    }
}

void studeval_sum_up(const studeval_tally *tally, double samples, studeval_figures *f) {
    memset(f, 0, sizeof *f);
    for (int high = 0; high <= STUDEVAL_SEATS; high++)
        for (int low = 0; low <= STUDEVAL_NO_LOW; low++)
            if (tally->outcomes[high][low])
                add_outcome(f, studeval_high_parts(high, low), studeval_low_parts(low),
                            tally->outcomes[high][low]);
    const double all = f->weight, pots = all * STUDEVAL_WHOLE_POT;
    f->variance = samples && all ? variance_of(f, tally->parts, samples) : 0;
    f->equity /= pots, f->high /= pots, f->low /= pots;
    f->scoop /= all, f->wins_high /= all, f->wins_low /= all;
    for (size_t at = 0; at < f->count; at++)
        f->chances[at] /= all;
    for (size_t kind = 0; kind < 9; kind++)
        f->categories[kind] = tally->categories[kind] / all;
    for (size_t top = 0; top <= STUDEVAL_LOW_TOPS; top++)
        f->lows[top] = tally->lows[top] / all;
}
