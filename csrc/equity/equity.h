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
    STUDEVAL_RING_DEALS = 24,    /* the most from one shuffle: see ring.h */
    STUDEVAL_BUNCH = 32,         /* see studeval_holdings */
    STUDEVAL_WEIGHT_BITS = 42,   /* see studeval_holdings */
    STUDEVAL_UNIT_BITS = 41,     /* see studeval_groups */
    STUDEVAL_LOW_TOPS = 9,       /* five to king */
    STUDEVAL_NO_LOW = 9,         /* see studeval_tally */
    STUDEVAL_OUTCOMES = 90,      /* the cells of a tally's `outcomes` */
    STUDEVAL_WHOLE_POT = 1680    /* each half splits evenly among any number of winners */
};

/* Sums over the deals in which one seat has a certain holding, or gets a certain card next. */
typedef struct {
    double weight, shares; /* the sum of their weights, and of weight times share */
    /* For the standard error: w * w, w * s and s * s, summed over the independent parts of a
     * sample, which are its deals or its chains. A part has weight w and weighted shares s. */
    double squares[3];
    double part_weight, part_shares; /* running sums for one part; 0 between calls */
} studeval_subtotal;

/* A range: cards that are known only to be one of several holdings, all of the same size. */
typedef struct {
    unsigned seats; /* a bit for each seat that holds it: none if dead, all if community */
    size_t size;
    const uint64_t *holdings;
    /* By holding: its weight, which chains use, and how many orderings of its cards were merged
     * into it, which counting uses. */
    const double *weights;
    const uint64_t *copies;
    /* For sampling, or NULL if the weights are equal. `totals` is the running total of the weights,
     * scaled to end at 2^STUDEVAL_WEIGHT_BITS. `guide` divides that span into `size` equal steps,
     * and gives for each the first holding that a search needs to look at. */
    const uint64_t *totals;
    const uint32_t *guide;
    /* For chains. `proposals` is the weights by which a chain's first deal is drawn, and totals at
     * most 2^53. `in_common` gives, for each STUDEVAL_BUNCH consecutive holdings, the cards that
     * are in all of them, so that a blocked bunch can be skipped. */
    const uint64_t *proposals, *in_common;
    studeval_subtotal *by_holding; /* NULL, or one for each holding of a single seat's range */
} studeval_holdings;

/* One way to deal the next range, in a list of all the ways in which the first ranges fit together.
 * The list ends at a node with no steps, and any other ranges are drawn by their weights. */
typedef struct {
    uint64_t total;      /* the running total of its node's chances, up to 2^STUDEVAL_WEIGHT_BITS */
    uint32_t holding;    /* an index in the range */
    uint32_t first, end; /* the steps of the node that it leads to */
} studeval_step;

/* The input of a count or a sample: each seat's named cards, its range and its cards to come. */
typedef struct {
    studeval_game game;
    size_t seats, range_count;
    const studeval_holdings *ranges;
    uint64_t deck;                  /* the cards that are not named; ranges hold no others */
    uint64_t named[STUDEVAL_SEATS]; /* by seat */
    size_t draws[STUDEVAL_SEATS];   /* the cards that each seat takes at random */
    enum { STUDEVAL_NEXT_NONE, STUDEVAL_NEXT_DRAWN, STUDEVAL_NEXT_COMMUNITY } next_card;
    studeval_subtotal *by_next_card; /* STUDEVAL_DECK for each seat, if there is a `next_card` */
    const studeval_step *steps; /* NULL, or the list to draw from, whose first item leads into it */
    /* For sampling with no `steps`. If this is 0, the ranges are redrawn until they share no card.
     *
     * That may take too long for crowded ranges, which are instead sampled in Markov chains of this
     * many deals. It must be a power of two, and at most a block. For a chain's first deal, each
     * range is drawn by its `proposals` from the cards that earlier ranges left. That is biased, so
     * the chain is weighted by the deal's true chance divided by the chance of drawing it. For each
     * later deal, every range in turn is redrawn, and the new holding is kept only if it fits. That
     * step adds no bias. */
    size_t chain;
    double scale; /* in a count or a chain, a factor that keeps light weights from underflowing */
    int in_rings; /* whether to deal as ring.h does, which needs no ranges and no `next_card` */
} studeval_spot;

/* One seat's results. Each is a sum of the weights of deals. In a game with no high, the low
 * is stored as the high. `outcomes[h][l]` covers the deals in which the seat is one of h winners
 * for high and one of l for low. An index is 0 if the seat loses that half, and l is
 * STUDEVAL_NO_LOW if nobody has a low. */
typedef struct {
    double outcomes[STUDEVAL_SEATS + 1][STUDEVAL_NO_LOW + 1];
    double categories[9];
    double lows[STUDEVAL_LOW_TOPS + 1]; /* by top card from the five up, then paired lows */
    double parts[3]; /* the `squares` of studeval_subtotal, if the deals came in chains or rings */
} studeval_tally;

void studeval_add_tally(studeval_tally *total, const studeval_tally *more);

/* One seat's sums over some deals, and the variance of `shares`, which is in parts of
 * STUDEVAL_WHOLE_POT. The sums of independent samples can be added. */
typedef struct {
    double deals, shares, scoops, wins, variance; /* a win is any part of the pot */
} studeval_sums;

/* The parts of STUDEVAL_WHOLE_POT that an outcome is worth. */
int studeval_high_parts(int high_ways, int low_ways);
int studeval_low_parts(int low_ways);

/* What a tally says of the pot. Each figure is a mean over its deals, in whole pots. */
typedef struct {
    double equity, high, low, scoop, wins_high, wins_low;
    double weight;   /* of all the deals */
    double variance; /* of `equity`, or 0 for a count */
    double categories[9], lows[STUDEVAL_LOW_TOPS + 1];
    size_t count; /* of the shares that came up. They are listed in parts, from the least. */
    int parts[STUDEVAL_OUTCOMES];
    double chances[STUDEVAL_OUTCOMES];
} studeval_figures;

/* `samples` is how many deals were sampled, or 0 for a count. */
void studeval_sum_up(const studeval_tally *tally, double samples, studeval_figures *figures);

/* Writes the variance of each subtotal's mean share, in whole pots. */
void studeval_variances(const studeval_subtotal *subtotals, size_t count, double *variances);

/* Adds `deals` random deals to a tally for each seat. Each `stream` of a seed is independent.
 * Without chains, does not return if the ranges never fit: ask studeval_count_fits first. */
void studeval_sample(const studeval_spot *spot, uint64_t seed, uint64_t stream, size_t deals,
                     studeval_tally *tallies);

/* Draws the ranges `tries` times, and returns how many of those draws use no card twice. */
size_t studeval_count_fits(const studeval_spot *spot, size_t tries);

/* Estimates, for each range, the `chances` that its holdings should be proposed by. */
void studeval_estimate_chances(const studeval_spot *spot, size_t rounds, double *const *chances);

/* Starts `chains` chains, and writes their weights. */
void studeval_start_chains(const studeval_spot *spot, size_t chains, double *weights);

/* Writes the index of each range's holding in `deals` deals, which all have the same weight. If the
 * spot has chains, it starts `steps` of them for each deal. The ranges must be able to fit. */
void studeval_draw(const studeval_spot *spot, uint64_t seed, uint64_t stream, size_t steps,
                   size_t deals, uint32_t *picks);

/* A range, split into groups for an exact count. A group's holdings have some cards in common,
 * which are `dealt` first. Their other `drawn` cards are drawn as part of the seat's run-out, so
 * that one sweep covers the whole group. If `drawn` is 0, group n is just holding n, and the last
 * three arrays are not read. */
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
