/* Counts deals exactly, for one seat, the hero.
 *
 * Seats' run-outs depend on each other only by not sharing cards. The hero's and the middle seats'
 * are walked through; the last seat's are never walked, but counted. For each set of cards, a table
 * holds how many of its run-outs contain that set, and inclusion-exclusion over the subsets of the
 * cards in use leaves those that contain none. The hero's run-outs go by rising high, so the tables
 * for "a worse high" and "no better a high" only ever grow.
 */
#include <stdlib.h>
#include <string.h>

#include "equity/common.h"

enum { MOST_DRAWS = STUDEVAL_MOST_DRAWS, LOWS = 57 /* no low, and 56 that qualify */ };
enum { WORSE, NO_BETTER, ANY, BANDS }; /* the last seat's score, against the hero's */

typedef struct {
    uint64_t places;    /* its cards, as a bit for each place in the deck */
    uint16_t high, low; /* low: 0 to 56 */
} runout;

/* A set of places. Sets are numbered by size, and then in colex order. */
typedef struct {
    uint32_t size, number;
} subset;

typedef struct {
    const studeval_piece *piece;
    studeval_tally *tally, *mirror; /* the hero's; the last seat's, or NULL */
    size_t seats, deck_size, last_draws;
    uint8_t deck[STUDEVAL_DECK], in_spot[STUDEVAL_DECK]; /* by place; by card, its place at first */
    uint32_t choose[STUDEVAL_DECK + 1][MOST_DRAWS + 1];
    /* What a set's number goes up by with one more place, above its own: by that, and its size. */
    uint32_t growth[STUDEVAL_DECK][MOST_DRAWS];
    int shares[STUDEVAL_SEATS + 1][STUDEVAL_NO_LOW + 1];

    runout *runouts[STUDEVAL_SEATS], *rising, *scratch; /* `rising` is the last seat's, by high */
    size_t sizes[STUDEVAL_SEATS];
    subset *subsets;

    /* counts[set][band][column]: the run-outs in that band of highs that contain the set and have
     * the column's low or better. Only the lows that the last seat can make have a column. */
    uint32_t *counts;
    size_t first_set[MOST_DRAWS + 1], column[LOWS + 1], width;

    runout hero;
    double weight;
    int64_t hero_deals, hero_shares;
    double sweep_shares;
} counter;

static runout *list_runouts(const counter *c, studeval_game game, studeval_hand hand,
                            uint64_t places, size_t below, size_t draws, runout *out) {
    if (!draws) {
        studeval_score score = studeval_contest(studeval_score_hand(hand, game), game);
        *out = (runout){places, score.high, score.low ? score.low - STUDEVAL_WORST_EIGHT + 1 : 0};
        return out + 1;
    }
    for (size_t place = draws - 1; place < below; place++)
        out = list_runouts(c, game, studeval_add_card(hand, c->deck[place]),
                           places | UINT64_C(1) << place, place, draws - 1, out);
    return out;
}

/* One pass of a radix sort. Two sort a 13-bit high. */
static void sort_pass(const runout *from, runout *to, size_t size, int shift) {
    uint32_t starts[129] = {0};
    for (size_t i = 0; i < size; i++)
        starts[(from[i].high >> shift & 127) + 1]++;
    for (size_t digit = 1; digit < 128; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < size; i++)
        to[starts[from[i].high >> shift & 127]++] = from[i];
}

static void sort_by_high(const counter *c, const runout *from, runout *to, size_t size) {
    sort_pass(from, c->scratch, size, 0);
    sort_pass(c->scratch, to, size, 7);
}

/* Lists the subsets of `places` that have at most `most` members. */
STUDEVAL_INLINE size_t list_subsets(const counter *c, uint64_t places, size_t most) {
    subset *sets = c->subsets;
    size_t count = 1;
    sets[0] = (subset){0, 0};
    for (; places; places &= places - 1) {
        const uint32_t *growth = c->growth[studeval_lowest_bit(places)];
        for (size_t i = 0, earlier = count; i < earlier; i++)
            if (sets[i].size < most)
                sets[count++] = (subset){sets[i].size + 1, sets[i].number + growth[sets[i].size]};
    }
    return count;
}

static inline uint32_t *counts_of(const counter *c, size_t set, size_t band) {
    return c->counts + (set * BANDS + band) * c->width;
}

/* A set as large as a run-out needs no table: one run-out contains it, and is looked at. */
STUDEVAL_INLINE void add_subsets(const counter *c, runout last, size_t band, size_t draws) {
    static const uint8_t size_of[] = {0, 1, 1, 2, 1, 2, 2, 3}; /* by a bit for each card */
    uint32_t sets[1 << MOST_DRAWS] = {0};
    uint32_t *const counts = counts_of(c, 0, band);
    const size_t columns = c->column[last.low] + 1, stride = BANDS * c->width;
    for (size_t card = 0; card < draws; card++, last.places &= last.places - 1)
        for (size_t i = 0; i < 1u << card; i++)
            sets[i + (1u << card)] =
                sets[i] + c->growth[studeval_lowest_bit(last.places)][size_of[i]];
    for (size_t i = 0; i < (1u << draws) - 1; i++)
        counts[sets[i] * stride]++;
    for (size_t i = 0; columns > 1 && i < (1u << draws) - 1; i++)
        for (size_t column = 1; column < columns; column++)
            counts[sets[i] * stride + column]++;
}

static void add_to_band(const counter *c, runout last, size_t band) {
    /* A constant count lets the compiler unroll the loops over the subsets. */
    switch (c->last_draws) {
    case 4: add_subsets(c, last, band, 4); break;
    case 3: add_subsets(c, last, band, 3); break;
    case 2: add_subsets(c, last, band, 2); break;
    case 1: add_subsets(c, last, band, 1); break;
    }
}

static void clear_tables(counter *c) {
    const size_t last = c->seats - 1;
    uint8_t made[LOWS] = {0};
    for (size_t i = 0; i < c->sizes[last]; i++)
        made[c->runouts[last][i].low] = 1;
    for (size_t low = 0; low < LOWS; low++)
        c->column[low + 1] = c->column[low] + made[low];
    c->width = c->column[LOWS] + 1;
    memset(c->counts, 0, c->first_set[c->last_draws] * BANDS * c->width * sizeof *c->counts);
}

/* How many share a half with the hero, the hero included, once one more hand is compared: 0 if the
 * hero is beaten. */
static inline int ways_after(int ways, int is_better, int is_equal) {
    return !ways || is_better ? 0 : ways + is_equal;
}

/* Tallies the last seat's run-outs that avoid the cards in use. */
static void count_last(counter *c, uint64_t used, int high_ways, int low_ways) {
    const runout hero = c->hero;
    const size_t equal = c->column[hero.low], better = c->column[hero.low + 1];
    /* First by bands of high and of low, each of which includes the bands before it. */
    int32_t within[BANDS + 1][BANDS + 1] = {{0}};
    for (size_t i = list_subsets(c, used, c->last_draws); i--;) {
        subset set = c->subsets[i];
        int32_t sign = set.size & 1 ? -1 : 1;
        if (set.size == c->last_draws) {
            runout last = c->runouts[c->seats - 1][set.number - c->first_set[set.size]];
            int high[BANDS] = {last.high < hero.high, last.high <= hero.high, 1};
            int low[BANDS] = {last.low < hero.low, last.low <= hero.low, 1};
            for (size_t h = 0; h < BANDS; h++)
                for (size_t l = 0; l < BANDS; l++)
                    within[h + 1][l + 1] += sign * (high[h] & low[l]);
            continue;
        }
        for (size_t h = 0; h < BANDS; h++) {
            const uint32_t *counts = counts_of(c, set.number, h);
            within[h + 1][WORSE + 1] += sign * (int32_t)(counts[0] - counts[equal]);
            within[h + 1][NO_BETTER + 1] += sign * (int32_t)(counts[0] - counts[better]);
            within[h + 1][ANY + 1] += sign * (int32_t)counts[0];
        }
    }
    for (size_t h = 0; h < BANDS; h++)
        for (size_t l = 0; l < BANDS; l++) {
            int64_t deals =
                within[h + 1][l + 1] - within[h][l + 1] - within[h + 1][l] + within[h][l];
            int high = ways_after(high_ways, h == ANY, h == NO_BETTER);
            int low = ways_after(low_ways, l == ANY, l == NO_BETTER);
            low = low && !hero.low ? STUDEVAL_NO_LOW : low;
            c->tally->outcomes[high][low] += c->weight * (double)deals;
            c->hero_shares += deals * c->shares[high][low];
        }
    c->hero_deals += within[BANDS][BANDS];
}

static void walk_middle(counter *c, size_t turn, uint64_t used, int high_ways, int low_ways) {
    if (turn == c->seats - 1) {
        count_last(c, used, high_ways, low_ways);
        return;
    }
    size_t first = turn == 1 ? c->piece->slice : 0, step = turn == 1 ? c->piece->slices : 1;
    for (size_t i = first; i < c->sizes[turn]; i += step) {
        runout other = c->runouts[turn][i], hero = c->hero;
        if (!(other.places & used))
            walk_middle(c, turn + 1, used | other.places,
                        ways_after(high_ways, other.high > hero.high, other.high == hero.high),
                        ways_after(low_ways, other.low > hero.low, other.low == hero.low));
    }
}

static void credit(const counter *c, studeval_subtotal *subtotal) {
    studeval_add_deals(subtotal, c->weight * (double)c->hero_deals,
                       c->weight * (double)c->hero_shares);
}

static void credit_pairs(const counter *c, studeval_subtotal *by_pair) {
    for (uint64_t lower = c->hero.places; lower; lower &= lower - 1)
        for (uint64_t higher = lower & (lower - 1); higher; higher &= higher - 1) {
            size_t pair = c->in_spot[c->deck[studeval_lowest_bit(lower)]] +
                          c->choose[c->in_spot[c->deck[studeval_lowest_bit(higher)]]][2];
            credit(c, &by_pair[pair]);
        }
}

static void tally_runout(studeval_tally *tally, runout hand, studeval_game game, double weight) {
    uint16_t low = (uint16_t)(hand.low ? hand.low + STUDEVAL_WORST_EIGHT - 1 : 0);
    studeval_tally_hand(tally, (studeval_score){hand.high, low}, game, weight);
}

/* Counts the deals that follow from one holding for each seat. */
static int64_t sweep(counter *c, const studeval_spot *spot, const uint64_t *cards,
                     uint64_t community) {
    const size_t hero = c->piece->order[0], last = c->seats - 1;
    for (size_t turn = 0; turn < c->seats; turn++) {
        size_t seat = c->piece->order[turn];
        list_runouts(c, spot->game, studeval_add_cards(studeval_empty_hand(), cards[seat]), 0,
                     c->deck_size, spot->draws[seat], c->runouts[turn]);
    }
    sort_by_high(c, c->runouts[0], c->runouts[0], c->sizes[0]);
    sort_by_high(c, c->runouts[last], c->rising, c->sizes[last]);
    clear_tables(c);
    for (size_t i = 0; i < c->sizes[last]; i++)
        add_to_band(c, c->runouts[last][i], ANY);

    int64_t deals = 0;
    c->sweep_shares = 0;
    const runout *worse = c->rising, *no_better = c->rising, *end = c->rising + c->sizes[last];
    for (size_t i = 0; i < c->sizes[0]; i++) {
        c->hero = c->runouts[0][i];
        while (worse < end && worse->high < c->hero.high)
            add_to_band(c, *worse++, WORSE);
        while (no_better < end && no_better->high <= c->hero.high)
            add_to_band(c, *no_better++, NO_BETTER);
        c->hero_deals = c->hero_shares = 0;
        walk_middle(c, 1, c->hero.places, 1, 1);

        deals += c->hero_deals;
        c->sweep_shares += (double)c->hero_shares;
        tally_runout(c->tally, c->hero, spot->game, c->weight * (double)c->hero_deals);
        if (spot->by_pair[hero])
            credit_pairs(c, spot->by_pair[hero]);
        if (spot->next_card == STUDEVAL_NEXT_COMMUNITY)
            credit(c, &spot->by_next_card[hero * STUDEVAL_DECK + studeval_lowest_bit(community)]);
        /* Any card of a run-out is as likely as another to have come first. */
        if (spot->next_card == STUDEVAL_NEXT_DRAWN)
            for (uint64_t places = c->hero.places; places; places &= places - 1)
                credit(c, &spot->by_next_card[hero * STUDEVAL_DECK +
                                              c->deck[studeval_lowest_bit(places)]]);
    }
    /* Each of the last seat's run-outs is in as many deals as another. */
    for (size_t i = 0; c->mirror && i < c->sizes[last]; i++)
        tally_runout(c->mirror, c->rising[i], spot->game,
                     c->weight * (double)(deals / (int64_t)c->sizes[last]));
    return deals;
}

/* Takes a holding from every range, reading `choice` as a mixed-radix number. */
static int64_t count_choice(counter *c, const studeval_spot *spot, uint64_t choice) {
    uint64_t cards[STUDEVAL_SEATS], deck = spot->deck, community = 0, copies = 1;
    studeval_subtotal *held[STUDEVAL_SEATS] = {NULL}; /* of each seat's holding */
    memcpy(cards, spot->named, sizeof cards);
    c->weight = 1;
    for (size_t r = 0; r < spot->range_count; r++) {
        const studeval_range *range = &spot->ranges[r];
        size_t index = (size_t)(choice % range->size);
        uint64_t holding = range->holdings[index];
        if (holding & ~deck)
            return 0;
        choice /= range->size;
        deck ^= holding;
        c->weight *= range->weights[index];
        copies *= range->copies[index];
        if (range->by_holding)
            held[studeval_lowest_bit(range->seats)] = &range->by_holding[index];
        community = studeval_is_community(range) ? holding : community;
        for (size_t seat = 0; seat < spot->seats; seat++)
            cards[seat] |= range->seats >> seat & 1 ? holding : 0;
    }
    studeval_list_cards(deck, c->deck);
    const int64_t deals = sweep(c, spot, cards, community);
    const double shares[] = {c->sweep_shares, (double)deals * STUDEVAL_WHOLE_POT - c->sweep_shares};
    for (size_t turn = 0; turn < (c->mirror ? 2u : 1u); turn++) {
        studeval_subtotal *own = held[c->piece->order[turn]];
        if (own)
            studeval_add_deals(own, c->weight * (double)deals, c->weight * shares[turn]);
    }
    return (int64_t)copies * deals;
}

/* Heads-up, a half that one seat wins alone the other loses, and a tie is a tie for both. */
static inline size_t mirrored(size_t ways) { return ways < 2 ? 1 - ways : ways; }

static void prepare(counter *c, const studeval_spot *spot) {
    c->deck_size = studeval_list_cards(spot->deck, c->deck);
    for (size_t place = 0; place < c->deck_size; place++)
        c->in_spot[c->deck[place]] = (uint8_t)place;
    for (size_t r = 0; r < spot->range_count; r++)
        c->deck_size -= studeval_list_cards(spot->ranges[r].holdings[0], c->deck);
    for (size_t n = 0; n <= STUDEVAL_DECK; n++)
        for (size_t k = 0; k <= MOST_DRAWS; k++)
            c->choose[n][k] = !k ? 1 : !n ? 0 : c->choose[n - 1][k - 1] + c->choose[n - 1][k];
    for (size_t size = 0; size < MOST_DRAWS; size++)
        c->first_set[size + 1] = c->first_set[size] + c->choose[c->deck_size][size];
    for (size_t place = 0; place < c->deck_size; place++)
        for (size_t size = 0; size < MOST_DRAWS; size++)
            c->growth[place][size] = c->choose[c->deck_size][size] + c->choose[place][size + 1];
    for (size_t turn = 0; turn < c->seats; turn++)
        c->sizes[turn] = c->choose[c->deck_size][spot->draws[c->piece->order[turn]]];
    for (int high = 0; high <= STUDEVAL_SEATS; high++)
        for (int low = 0; low <= STUDEVAL_NO_LOW; low++)
            c->shares[high][low] = studeval_share(high, low);
    c->last_draws = spot->draws[c->piece->order[c->seats - 1]];
}

int64_t studeval_count(const studeval_spot *spot, const studeval_piece *piece,
                       studeval_tally *tallies) {
    counter c = {.piece = piece, .tally = &tallies[piece->order[0]], .seats = spot->seats};
    c.mirror = piece->is_mirrored ? &tallies[piece->order[1]] : NULL;
    prepare(&c, spot);

    size_t most = 0, sets = c.first_set[c.last_draws] + 1;
    for (size_t turn = 0; turn < c.seats; turn++)
        most = c.sizes[turn] > most ? c.sizes[turn] : most;
    runout *lists = malloc((c.seats + 2) * most * sizeof *lists);
    c.subsets = malloc((sets + most) * sizeof *c.subsets);
    c.counts = malloc(sets * BANDS * (LOWS + 1) * sizeof *c.counts);

    int64_t deals = -1;
    if (lists && c.subsets && c.counts) {
        for (size_t turn = 0; turn < c.seats; turn++)
            c.runouts[turn] = lists + turn * most;
        c.rising = lists + c.seats * most;
        c.scratch = c.rising + most;
        deals = 0;
        for (uint64_t choice = piece->first; choice < piece->end; choice++)
            deals += count_choice(&c, spot, choice);
    }
    for (size_t high = 0; c.mirror && high <= 2; high++)
        for (size_t low = 0; low <= STUDEVAL_NO_LOW; low++)
            c.mirror->outcomes[mirrored(high)][mirrored(low)] = c.tally->outcomes[high][low];
    free(lists);
    free(c.subsets);
    free(c.counts);
    return deals;
}
