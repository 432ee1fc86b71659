/* Draws holdings on their own, and measures how hard that is. picking.h does the picking. */
#include "equity/picking.h"

size_t studeval_count_fits(const studeval_spot *spot, size_t tries) {
    uint64_t random = 0;
    run runs[STUDEVAL_DECK];
    size_t fits = 0;
    while (tries--)
        fits += pick_holdings(spot, &random, runs, 0);
    return fits;
}

void studeval_start_chains(const studeval_spot *spot, size_t chains, double *weights) {
    uint64_t random = 0;
    for (chain c; chains--; *weights++ = c.weight)
        start_chain(spot, &random, &c);
}

/* Starts `steps` chains. Each replaces the `kept` one with a chance that is the ratio of their
 * weights, which is the Metropolis rule: the kept deal soon comes up as often as it should. */
static void restart(const studeval_spot *spot, uint64_t *random, size_t steps, chain *kept) {
    for (size_t step = 0; step < steps || !kept->weight; step++) {
        chain fresh;
        start_chain(spot, random, &fresh);
        if (uniform(random) * kept->weight < fresh.weight)
            *kept = fresh;
    }
}

void studeval_draw(const studeval_spot *spot, uint64_t seed, uint64_t stream, size_t steps,
                   size_t deals, uint32_t *picks) {
    enum { WARM_UP = 64 }; /* deals that are thrown away */
    uint64_t random = studeval_stream(seed, stream);
    run runs[STUDEVAL_DECK];
    chain kept = {.weight = 0};
    if (spot->chain)
        restart(spot, &random, WARM_UP * steps, &kept);
    while (deals--) {
        if (spot->chain)
            restart(spot, &random, steps, &kept);
        else
            while (!pick_holdings(spot, &random, runs, 0))
                continue;
        for (size_t r = 0; r < spot->range_count; r++)
            *picks++ = spot->chain ? kept.picks[r] : runs[r].index[0];
    }
}
