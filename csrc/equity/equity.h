/* Equity: every way a spot can run out, counted exactly or sampled.
 *
 * These calls trust their input, which studeval/odds has checked. A set of cards is a uint64_t
 * with bit n for card n.
 */
#ifndef STUDEVAL_EQUITY_H
#define STUDEVAL_EQUITY_H

#include "studeval.h"

enum {
    STUDEVAL_MOST_DRAWS = 4,     /* by one seat, in an exact count */
    STUDEVAL_SAMPLE_BLOCK = 256, /* deals sampled at a time */
    STUDEVAL_WEIGHT_BITS = 42,   /* see studeval_range */
    STUDEVAL_LOW_TOPS = 9,       /* five to king */
    STUDEVAL_NO_LOW = 9,         /* see studeval_tally */
    STUDEVAL_WHOLE_POT = 1680    /* half of it divides by any number of winners */
};

/* Cards known only to be one of several holdings, all of one size. */
typedef struct {
    unsigned seats; /* a bit for each that plays them: none if dead, all for a community card */
    size_t size;
    const uint64_t *holdings;
    /* For counting and chains: each holding's weight, and how many written holdings it stands for.
     */
    const double *weights;
    const uint64_t *copies;
    /* For sampling, or NULL if weights are equal: running totals of the weights, scaled to end at
     * 2^STUDEVAL_WEIGHT_BITS, and for each of `size` equal steps up to that the first holding to
     * look at. */
    const uint64_t *totals;
    const uint32_t *guide;
    /* Unless NULL, two for each holding, which are added to: the weight of its deals, and that
     * times the shares that its one seat gets from them. */
    double *sums;
} studeval_range;

typedef struct {
    studeval_game game;
    size_t seats, range_count;
    const studeval_range *ranges;
    uint64_t deck;                  /* the cards that are not named; ranges hold no others */
    uint64_t named[STUDEVAL_SEATS]; /* by seat */
    size_t draws[STUDEVAL_SEATS];   /* the cards that each seat takes at random */
    enum { STUDEVAL_NEXT_NONE, STUDEVAL_NEXT_DRAWN, STUDEVAL_NEXT_COMMUNITY } next_card;
    /* For sampling. If 0, the ranges are drawn afresh until they fit. Crowded ones may never do, so
     * they come in chains of this many deals, a power of two within a block. A chain starts with
     * each range drawn from what the earlier ones leave, and is weighted by how much they left.
     * Then each in turn is drawn again, and kept if it fits, which favours no deal. */
    size_t chain;
    /* For counting. Unless NULL, a range's `sums` for every two cards of the deck, in colex order,
     * over the deals in which that seat draws both. */
    double *pair_sums[STUDEVAL_SEATS];
} studeval_spot;

/* One seat's results, each a sum of the weights of deals. In razz the low stands in the high's
 * place. `outcomes[h][l]` is for deals where the seat is one of h winners for high and one of l for
 * low: 0 if it loses that half, and l is STUDEVAL_NO_LOW if nobody has a low. */
typedef struct {
    double outcomes[STUDEVAL_SEATS + 1][STUDEVAL_NO_LOW + 1];
    double categories[9];
    double lows[STUDEVAL_LOW_TOPS + 1]; /* by top card from the five, and last razz's pairs */
    double chains[3]; /* over chains, of weight w and weighted shares s: w * w, w * s and s * s */
    double next_weights[STUDEVAL_DECK], next_shares[STUDEVAL_DECK];
} studeval_tally;

void studeval_add_tally(studeval_tally *total, const studeval_tally *more);

/* The parts of STUDEVAL_WHOLE_POT that an outcome is worth. */
int studeval_high_share(int high_ways, int low_ways);
int studeval_low_share(int low_ways);

/* Adds `deals` random deals to a tally for each seat. Each `stream` of a seed is independent.
 * Without chains, does not return if the ranges never fit: ask studeval_count_fits first. */
void studeval_sample(const studeval_spot *spot, uint64_t seed, uint64_t stream, size_t deals,
                     studeval_tally *tallies);

/* In how many of so many tries the ranges use no card twice. */
size_t studeval_count_fits(const studeval_spot *spot, size_t tries);

/* How many chains of equal weight so many of the spot's would be worth. */
double studeval_chains_worth(const studeval_spot *spot, size_t chains);

/* A piece of an exact count, for the seat that is first in `order`. */
typedef struct {
    size_t order[STUDEVAL_SEATS];
    uint64_t first, end;  /* which ways of choosing a holding from every range */
    size_t slice, slices; /* which of the second seat's run-outs; one slice heads-up */
    int is_mirrored;      /* heads-up and with no next card: whether to tally the other seat too */
} studeval_piece;

/* Adds the piece to that seat's in `tallies`, which start empty, and returns its deals, or -1 if
 * memory runs out. No seat may draw more than STUDEVAL_MOST_DRAWS cards. */
int64_t studeval_count(const studeval_spot *spot, const studeval_piece *piece,
                       studeval_tally *tallies);

#endif
