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
    STUDEVAL_BUNCH = 32,         /* see studeval_holdings */
    STUDEVAL_WEIGHT_BITS = 42,   /* see studeval_holdings */
    STUDEVAL_UNIT_BITS = 41,     /* see studeval_groups */
    STUDEVAL_LOW_TOPS = 9,       /* five to king */
    STUDEVAL_NO_LOW = 9,         /* see studeval_tally */
    STUDEVAL_WHOLE_POT = 1680    /* each half splits evenly among any number of winners */
};

/* Sums over the deals in which one seat has a certain holding, or gets a certain card next. */
typedef struct {
    double weight, shares; /* of those deals; their weights times the seat's shares */
    /* For the standard error: w * w, w * s and s * s, summed over the independent parts of a
     * sample, which are its deals or its chains. A part has weight w and weighted shares s. */
    double squares[3];
    double part_weight, part_shares; /* of the part that is being added; 0 between calls */
} studeval_subtotal;

/* A range: cards that are known only to be one of several holdings, all of the same size. */
typedef struct {
    unsigned seats; /* a bit for each that plays them: none if dead, all for a community card */
    size_t size;
    const uint64_t *holdings;
    /* Each holding's weight, for chains, and how many written holdings it stands for, for counting.
     */
    const double *weights;
    const uint64_t *copies;
    /* For sampling, or NULL if weights are equal: running totals of the weights, scaled to end at
     * 2^STUDEVAL_WEIGHT_BITS, and for each of `size` equal steps up to that the first holding to
     * look at. */
    const uint64_t *totals;
    const uint32_t *guide;
    /* For chains: the weights by which a chain's first deal is drawn, which total 2^53 at most, and
     * the cards that all the holdings have in each bunch of STUDEVAL_BUNCH. */
    const uint64_t *proposals, *in_common;
    studeval_subtotal *by_holding; /* NULL, or one for each holding of a single seat's range */
} studeval_holdings;

typedef struct {
    studeval_game game;
    size_t seats, range_count;
    const studeval_holdings *ranges;
    uint64_t deck;                  /* the cards that are not named; ranges hold no others */
    uint64_t named[STUDEVAL_SEATS]; /* by seat */
    size_t draws[STUDEVAL_SEATS];   /* the cards that each seat takes at random */
    enum { STUDEVAL_NEXT_NONE, STUDEVAL_NEXT_DRAWN, STUDEVAL_NEXT_COMMUNITY } next_card;
    studeval_subtotal *by_next_card; /* STUDEVAL_DECK for each seat, if there is a `next_card` */
    /* For sampling. If 0, the ranges are drawn afresh until they fit. Crowded ones may never do, so
     * they come in chains of this many deals, a power of two within a block. A chain starts with
     * each range drawn, by its `proposals`, from what the earlier ones leave. The chain's weight is
     * the chance that this deal should have, divided by the chance that it had.
     * Then each in turn is drawn again, and kept if it fits, which favours no deal. */
    size_t chain;
} studeval_spot;

/* One seat's results, each a sum of the weights of deals. In razz the low stands in the high's
 * place. `outcomes[h][l]` is for deals where the seat is one of h winners for high and one of l for
 * low: 0 if it loses that half, and l is STUDEVAL_NO_LOW if nobody has a low. */
typedef struct {
    double outcomes[STUDEVAL_SEATS + 1][STUDEVAL_NO_LOW + 1];
    double categories[9];
    double lows[STUDEVAL_LOW_TOPS + 1]; /* by top card from the five, and last razz's pairs */
    double chains[3]; /* the `squares` of studeval_subtotal, if the deals came in chains */
} studeval_tally;

void studeval_add_tally(studeval_tally *total, const studeval_tally *more);

/* The parts of STUDEVAL_WHOLE_POT that an outcome is worth. */
int studeval_high_share(int high_ways, int low_ways);
int studeval_low_share(int low_ways);

/* Adds `deals` random deals to a tally for each seat. Each `stream` of a seed is independent.
 * Without chains, does not return if the ranges never fit: ask studeval_count_fits first. */
void studeval_sample(const studeval_spot *spot, uint64_t seed, uint64_t stream, size_t deals,
                     studeval_tally *tallies);

/* Draws the ranges `tries` times, and returns how many of those draws use no card twice. */
size_t studeval_count_fits(const studeval_spot *spot, size_t tries);

/* Starts `chains` chains, and returns their effective sample size. */
double studeval_chains_worth(const studeval_spot *spot, size_t chains);

/* A range as a count takes it. The holdings of a group have some cards in common, which are dealt
 * first. Their other `drawn` cards are drawn with the seat's run-out, so that one sweep does for
 * the whole group. If `drawn` is 0, group n is holding n, and the last three arrays are not read.
 */
typedef struct {
    size_t count, drawn;
    const uint64_t *dealt;      /* by group */
    const double *unit_weights; /* by group: what one unit weighs */
    const uint64_t *starts;     /* where each group's members begin, and the last one's end */
    const uint64_t *members;    /* indices of holdings */
    const uint64_t *units;      /* by member: its weight, from 1 to 2^STUDEVAL_UNIT_BITS */
} studeval_groups;

/* A piece of an exact count, for the seat that is first in `order`. */
typedef struct {
    size_t order[STUDEVAL_SEATS];
    uint64_t first, end;  /* which ways of choosing a group from every range */
    size_t slice, slices; /* which of the second seat's run-outs; one slice heads-up */
    int is_mirrored;      /* heads-up and with no next card: whether to tally the other seat too */
} studeval_piece;

/* Counts the piece into that seat's entry of `tallies`, which must start empty. Returns the number
 * of deals, or -1 if memory runs out. `groups` has an item for each range. No seat's run-out may
 * have more than STUDEVAL_MOST_DRAWS cards. */
int64_t studeval_count(const studeval_spot *spot, const studeval_groups *groups,
                       const studeval_piece *piece, studeval_tally *tallies);

#endif
