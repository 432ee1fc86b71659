/* Counts deals exactly, for one seat, the hero.
 *
 * A run-out is the cards that one seat takes from the deck. The code loops over ("walks") every
 * run-out of the hero and of the middle seats, but not those of the last seat. Instead, a table
 * gives, for each small set of cards, the total weight of the last seat's run-outs that contain it.
 * Inclusion-exclusion over the cards in use then gives the weight of the run-outs that avoid them.
 *
 * There is a table for each "band" of the last seat's highs: worse than the hero's, no better, and
 * any. The hero's run-outs are taken from the weakest high up, so entries are only ever added.
 * Weights are whole numbers of units, so that subtracting them leaves no rounding error. */
#include <stdlib.h>
#include <string.h>

#include "equity/runouts.h"

enum { WORSE, NO_BETTER, ANY, BANDS }; /* the last seat's score, against the hero's */

/* The seats that have been walked through so far. */
typedef struct {
    uint64_t used;
    double weight;
    int64_t copies;
    int high_ways, low_ways; /* how many share each half with the hero, or 0 if it is beaten */
} walk;

typedef struct {
    const studeval_spot *spot;
    const studeval_piece *piece;
    studeval_tally *tally, *mirror; /* the hero's; the last seat's, or NULL */
    stock left;
    double shares[STUDEVAL_SEATS + 1][STUDEVAL_NO_LOW + 1];

    player players[STUDEVAL_SEATS], *last; /* in the piece's order */
    runout *rising, *scratch;              /* `rising` is the last seat's run-outs, by high */
    subset *subsets;

    /* units[set][band][column]: the run-outs in that band of highs that contain the set and have
     * the column's low or better. Only the lows that the last seat can make have a column. */
    uint64_t *units;
    size_t lows, width, room; /* how many lows there are, with 0; columns; and entries in `units` */
    uint16_t column[STUDEVAL_BEST_LOW + 2];

    runout hero;
    double hero_weight, hero_shares; /* of the deals that go with one unit of the hero's run-out */
    int64_t hero_deals;
} counter;

/* The last seat's tables. */

static inline uint64_t *units_of(const counter *c, size_t set, size_t band) {
    return c->units + (set * BANDS + band) * c->width;
}

/* A set as large as a run-out needs no table: only one run-out contains it, so it is read
 * directly. */
STUDEVAL_INLINE void add_subsets(const counter *c, runout last, size_t band, size_t size) {
    uint32_t numbers[1 << MOST_DRAWS];
    uint64_t *const units = units_of(c, 0, band);
    const size_t columns = c->column[last.low] + 1, stride = BANDS * c->width;
    number_subsets(&c->left.sets, last.places, size, numbers);
    for (size_t i = 0; i < (1u << size) - 1; i++)
        units[numbers[i] * stride] += last.units;
    for (size_t i = 0; columns > 1 && i < (1u << size) - 1; i++)
        for (size_t column = 1; column < columns; column++)
            units[numbers[i] * stride + column] += last.units;
}

static void add_to_band(const counter *c, runout last, size_t band) {
    switch (c->last->size) {
    case 4: add_subsets(c, last, band, 4); break;
    case 3: add_subsets(c, last, band, 3); break;
    case 2: add_subsets(c, last, band, 2); break;
    case 1: add_subsets(c, last, band, 1); break;
    }
}

/* Gives a column to each low that the last seat can make, and empties the tables. Returns 0 if
 * there is no memory for them. */
static int clear_tables(counter *c) {
    memset(c->column, 0, (c->lows + 1) * sizeof *c->column);
    for (size_t i = 0; i < c->last->count; i++)
        c->column[c->rising[i].low + 1] = 1;
    for (size_t low = 0; low < c->lows; low++)
        c->column[low + 1] += c->column[low];
    c->width = c->column[c->lows] + 1u;
    const size_t entries = c->left.sets.first[c->last->size] * BANDS * c->width;
    if (entries > c->room) {
        free(c->units);
        c->units = malloc((c->room = entries) * sizeof *c->units);
    }
    if (c->units)
        memset(c->units, 0, entries * sizeof *c->units);
    return c->units != NULL;
}

/* Walking and counting. */

/* Returns how many seats share a half with the hero, after comparing one more hand. It is 0 once
 * the hero is beaten, and otherwise includes the hero. */
static inline int ways_after(int ways, int is_better, int is_equal) {
    return !ways || is_better ? 0 : ways + is_equal;
}

/* Returns how many of a seat's run-outs contain a given holding, once the others have drawn. */
static uint32_t runouts_per_holding(const counter *c, const player *p) {
    size_t undealt = c->left.size;
    for (const player *other = c->players; other <= c->last; other++)
        undealt -= other == p ? p->drawn : other->size;
    return c->left.sets.choose[undealt][p->size - p->drawn];
}

/* Tallies the last seat's run-outs that avoid the cards in use. */
static void count_last(counter *c, walk so_far) {
    const runout hero = c->hero;
    const player *const last = c->last;
    const size_t equal = c->column[hero.low], better = c->column[hero.low + 1];
    /* within[h + 1][l + 1] is the weight in high band h and low band l. Each band includes the
     * bands before it, so differences give the weight of each exact outcome. */
    uint64_t within[BANDS + 1][BANDS + 1] = {{0}}, copies = 0;
    for (size_t i = list_subsets(&c->left.sets, so_far.used, last->size, c->subsets); i--;) {
        const subset set = c->subsets[i];
        if (set.size <= last->drawn)
            copies += signed_by(set.size, last->holdings[set.number].copies);
        if (set.size == last->size) {
            const runout run = last->runouts[set.number - c->left.sets.first[set.size]];
            const int high[BANDS] = {run.high < hero.high, run.high <= hero.high, 1};
            const int low[BANDS] = {run.low < hero.low, run.low <= hero.low, 1};
            for (size_t h = 0; h < BANDS; h++)
                for (size_t l = 0; l < BANDS; l++)
                    within[h + 1][l + 1] += high[h] & low[l] ? signed_by(set.size, run.units) : 0;
            continue;
        }
        for (size_t h = 0; h < BANDS; h++) {
            const uint64_t *units = units_of(c, set.number, h);
            within[h + 1][WORSE + 1] += signed_by(set.size, units[0] - units[equal]);
            within[h + 1][NO_BETTER + 1] += signed_by(set.size, units[0] - units[better]);
            within[h + 1][ANY + 1] += signed_by(set.size, units[0]);
        }
    }
    for (size_t h = 0; h < BANDS; h++)
        for (size_t l = 0; l < BANDS; l++) {
            uint64_t units =
                within[h + 1][l + 1] - within[h][l + 1] - within[h + 1][l] + within[h][l];
            double weight = so_far.weight * (double)(int64_t)units;
            int high = ways_after(so_far.high_ways, h == ANY, h == NO_BETTER);
            int low = ways_after(so_far.low_ways, l == ANY, l == NO_BETTER);
            low = low && !hero.low ? STUDEVAL_NO_LOW : low;
            c->tally->outcomes[high][low] += weight * (double)(int64_t)hero.units;
            c->hero_shares += weight * c->shares[high][low];
        }
    c->hero_weight += so_far.weight * (double)(int64_t)within[BANDS][BANDS];
    c->hero_deals += so_far.copies * (int64_t)copies;
}

/* Tries each run-out of the seat `p` that is still possible, and goes on to the next seat. */
static void walk_middle(counter *c, const player *p, walk so_far) {
    if (p == c->last) {
        count_last(c, so_far);
        return;
    }
    const int is_sliced = p == &c->players[1];
    const size_t first = is_sliced ? c->piece->slice : 0, step = is_sliced ? c->piece->slices : 1;
    for (size_t i = first; i < p->count; i += step) {
        const runout run = p->runouts[i], hero = c->hero;
        if (run.places & so_far.used)
            continue;
        const walk further = {
            so_far.used | run.places, so_far.weight * (double)(int64_t)run.units,
            so_far.copies * run.copies,
            ways_after(so_far.high_ways, run.high > hero.high, run.high == hero.high),
            ways_after(so_far.low_ways, run.low > hero.low, run.low == hero.low)};
        walk_middle(c, p + 1, further);
    }
}

/* Results. */

static void credit(const counter *c, studeval_subtotal *subtotal, uint64_t units) {
    studeval_add_deals(subtotal, c->hero_weight * (double)units, c->hero_shares * (double)units);
}

/* Credits the hero's run-out to each holding within it, and to each card that may come next. */
static void credit_parts(const counter *c) {
    const player *const hero = c->players;
    studeval_subtotal *const by_holding = hero->range ? hero->range->by_holding : NULL;
    const int by_next_card = c->spot->next_card == STUDEVAL_NEXT_DRAWN;
    if (!by_holding && !by_next_card)
        return;
    uint32_t numbers[1 << MOST_DRAWS];
    uint64_t as_next[MOST_DRAWS] = {0}, places = c->hero.places;
    number_subsets(&c->left.sets, places, hero->size, numbers);
    for (size_t i = 0; i < 1u << hero->size; i++) {
        if (SUBSET_SIZE[i] != hero->drawn)
            continue;
        const containing held = hero->holdings[numbers[i]];
        if (by_holding && held.units)
            credit(c, &by_holding[held.holding], held.units);
        /* Each card that is not in the holding is equally likely to be the next card. */
        for (size_t card = 0; card < MOST_DRAWS; card++)
            as_next[card] += i >> card & 1 ? 0 : held.units;
    }
    for (size_t card = 0; by_next_card && places; card++, places &= places - 1) {
        size_t row = hero->seat * STUDEVAL_DECK + c->left.cards[studeval_lowest_bit(places)];
        credit(c, &c->spot->by_next_card[row], as_next[card]);
    }
}

static void tally_runout(const counter *c, studeval_tally *tally, runout run, double weight) {
    uint16_t low = (uint16_t)(run.low ? run.low + studeval_worst_second(c->spot->game) - 1 : 0);
    studeval_tally_hand(tally, (studeval_score){run.high, low}, c->spot->game,
                        weight * (double)(int64_t)run.units);
}

/* Heads-up, tallies the last seat's final hands, each weighted by the hero's run-outs that share no
 * card with it. */
static void tally_last(const counter *c, double weight) {
    const player *const hero = c->players;
    weight *= runouts_per_holding(c, hero);
    for (const runout *run = c->rising; run < c->rising + c->last->count; run++) {
        uint64_t units = 0;
        for (size_t i = list_subsets(&c->left.sets, run->places, hero->drawn, c->subsets); i--;)
            units += signed_by(c->subsets[i].size, hero->holdings[c->subsets[i].number].units);
        tally_runout(c, c->mirror, *run, weight * (double)(int64_t)units);
    }
}

/* Counts every deal that can follow from `cards`, which is each seat's cards so far. `weight` is
 * the product of the seats' unit weights. Adds the hero's results to `total`, and returns the
 * number of deals, or 0 if memory runs out. */
static int64_t sweep(counter *c, const uint64_t *cards, double weight, studeval_subtotal *total) {
    player *const hero = c->players;
    for (player *p = hero; p <= c->last; p++) {
        const studeval_hand hand = studeval_add_cards(studeval_empty_hand(), cards[p->seat]);
        p->count = (size_t)(list_runouts(&c->left, hand, 0, c->left.size, p->size, p->runouts) -
                            p->runouts);
        /* The last seat's run-outs are looked up by index, so they are filtered into a copy. */
        runout *const kept = p == c->last ? c->rising : p->runouts;
        if (p->drawn) {
            weigh_runouts(&c->left, p);
            p->count = keep_possible(p->runouts, kept, p->count);
        }
        if (p == hero || p == c->last)
            sort_by_high(p->drawn ? kept : p->runouts, kept, c->scratch, p->count);
    }
    const runout *worse = c->rising, *no_better = c->rising, *end = c->rising + c->last->count;
    if (!clear_tables(c))
        return 0;
    for (const runout *run = c->last->runouts;
         run < c->last->runouts + c->left.sets.choose[c->left.size][c->last->size]; run++)
        if (run->units)
            add_to_band(c, *run, ANY);

    int64_t deals = 0;
    for (size_t i = 0; i < hero->count; i++) {
        c->hero = hero->runouts[i];
        while (worse < end && worse->high < c->hero.high)
            add_to_band(c, *worse++, WORSE);
        while (no_better < end && no_better->high <= c->hero.high)
            add_to_band(c, *no_better++, NO_BETTER);
        c->hero_weight = c->hero_shares = 0;
        c->hero_deals = 0;
        walk_middle(c, hero + 1, (walk){c->hero.places, weight, c->hero.copies, 1, 1});

        deals += c->hero_deals;
        credit(c, total, c->hero.units);
        credit_parts(c);
        tally_runout(c, c->tally, c->hero, c->hero_weight);
    }
    if (c->mirror)
        tally_last(c, weight);
    return deals * runouts_per_holding(c, c->last);
}

/* Picks a group from every range, reading `choice` as a mixed-radix number, and sweeps them. */
static int64_t count_choice(counter *c, const studeval_groups *groups, uint64_t choice) {
    const studeval_spot *const spot = c->spot;
    uint64_t cards[STUDEVAL_SEATS], deck = spot->deck, community = 0, copies = 1;
    size_t chosen[STUDEVAL_SEATS] = {0};              /* the group that each seat draws from */
    studeval_subtotal *held[STUDEVAL_SEATS] = {NULL}; /* of each holding that is dealt whole */
    double weight = spot->scale;
    memcpy(cards, spot->named, sizeof cards);
    for (size_t r = 0; r < spot->range_count; choice /= groups[r++].count) {
        const studeval_holdings *range = &spot->ranges[r];
        const size_t group = (size_t)(choice % groups[r].count);
        const uint64_t dealt = groups[r].dealt[group];
        if (dealt & ~deck)
            return 0;
        deck ^= dealt;
        weight *= groups[r].unit_weights[group];
        community = studeval_is_community(range) ? dealt : community;
        for (size_t seat = 0; seat < spot->seats; seat++)
            cards[seat] |= range->seats >> seat & 1 ? dealt : 0;
        if (groups[r].drawn)
            chosen[studeval_lowest_bit(range->seats)] = group;
        else
            copies *= range->copies[group];
        if (!groups[r].drawn && range->by_holding)
            held[studeval_lowest_bit(range->seats)] = &range->by_holding[group];
    }
    for (size_t place = studeval_list_cards(deck, c->left.cards); place--;)
        c->left.place_of[c->left.cards[place]] = (uint8_t)place;
    for (const player *p = c->players; p <= c->last; p++) {
        if (p->drawn)
            enter_holdings(&c->left, p, &groups[p->range - spot->ranges], chosen[p->seat], deck);
        if (!p->holdings[0].units)
            return 0;
    }

    studeval_subtotal total = {.weight = 0};
    const int64_t deals = sweep(c, cards, weight, &total);
    const size_t hero = c->players->seat;
    if (held[hero])
        studeval_add_deals(held[hero], total.weight, total.shares);
    if (c->mirror && held[c->last->seat])
        studeval_add_deals(held[c->last->seat], total.weight,
                           total.weight * STUDEVAL_WHOLE_POT - total.shares);
    if (spot->next_card == STUDEVAL_NEXT_COMMUNITY)
        studeval_add_deals(
            &spot->by_next_card[hero * STUDEVAL_DECK + studeval_lowest_bit(community)],
            total.weight, total.shares);
    return (int64_t)copies * deals;
}

/* Converts the hero's outcome for a half to the opponent's: a win is a loss, and a tie a tie. */
static inline size_t mirrored(size_t ways) { return ways < 2 ? 1 - ways : ways; }

/* Sets up the stock and the players, in the order of the piece. */
static void prepare(counter *c, const studeval_groups *groups) {
    const studeval_spot *const spot = c->spot;
    c->left.game = spot->game;
    c->lows = (size_t)(STUDEVAL_BEST_LOW + 2 - studeval_worst_second(spot->game));
    c->left.size = studeval_count_bits(spot->deck);
    for (size_t r = 0; r < spot->range_count; r++)
        c->left.size -= studeval_count_bits(groups[r].dealt[0]);
    number_sets(&c->left.sets, c->left.size);
    for (size_t turn = 0; turn < spot->seats; turn++) {
        player *const p = c->last = &c->players[turn];
        p->seat = c->piece->order[turn];
        for (size_t r = 0; r < spot->range_count; r++)
            if (groups[r].drawn && spot->ranges[r].seats >> p->seat & 1)
                p->range = &spot->ranges[r], p->drawn = groups[r].drawn;
        p->size = spot->draws[p->seat] + p->drawn;
    }
    for (int high = 0; high <= STUDEVAL_SEATS; high++)
        for (int low = 0; low <= STUDEVAL_NO_LOW; low++)
            c->shares[high][low] = studeval_parts(high, low);
}

int64_t studeval_count(const studeval_spot *spot, const studeval_groups *groups,
                       const studeval_piece *piece, studeval_tally *tallies) {
    counter c = {.spot = spot, .piece = piece, .tally = &tallies[piece->order[0]]};
    c.mirror = piece->is_mirrored ? &tallies[piece->order[1]] : NULL;
    prepare(&c, groups);

    size_t most_runouts = 0, most_holdings = 0;
    for (const player *p = c.players; p <= c.last; p++) {
        size_t runouts = c.left.sets.choose[c.left.size][p->size],
               sets = c.left.sets.first[p->drawn + 1];
        most_runouts = runouts > most_runouts ? runouts : most_runouts;
        most_holdings = sets > most_holdings ? sets : most_holdings;
    }
    runout *lists = malloc((spot->seats + 2) * most_runouts * sizeof *lists);
    containing *holdings = malloc(spot->seats * most_holdings * sizeof *holdings);
    c.subsets = malloc((c.left.sets.first[c.last->size + 1] + most_holdings) * sizeof *c.subsets);
    c.units = malloc(1);

    int64_t deals = -1;
    if (lists && holdings && c.subsets && c.units) {
        for (size_t turn = 0; turn < spot->seats; turn++) {
            c.players[turn].runouts = lists + turn * most_runouts;
            c.players[turn].holdings = holdings + turn * most_holdings;
            c.players[turn].holdings[0] = (containing){1, 1, 0}; /* for a seat that draws none */
        }
        c.rising = lists + spot->seats * most_runouts;
        c.scratch = c.rising + most_runouts;
        deals = 0;
        for (uint64_t choice = piece->first; choice < piece->end && c.units; choice++)
            deals += count_choice(&c, groups, choice);
        deals = c.units ? deals : -1;
    }
    for (size_t high = 0; c.mirror && high <= 2; high++)
        for (size_t low = 0; low <= STUDEVAL_NO_LOW; low++)
            c.mirror->outcomes[mirrored(high)][mirrored(low)] = c.tally->outcomes[high][low];
    free(lists);
    free(holdings);
    free(c.subsets);
    free(c.units);
    return deals;
}
