/* Samples deals, a block at a time. Each step is a plain loop over the block's deals, which
 * compilers turn into vector code, and no deck is ever shuffled in memory. */
#include <string.h>

#include "equity/common.h"
#include "random.h"

enum { BLOCK = STUDEVAL_SAMPLE_BLOCK, OUTCOMES = (STUDEVAL_SEATS + 1) * (STUDEVAL_NO_LOW + 1) };

/* A slot is one card of a deal, such as a seat's next. It holds that card, as its place in the
 * deck, for every deal of the block. The ranges' slots come first and then the random draws. */
typedef uint8_t slot[BLOCK];

typedef struct {
    studeval_hand named;
    size_t count;
    const uint8_t *slots[7], *next;
    studeval_subtotal *by_holding, *by_next_card; /* NULL unless they are wanted */
    uint64_t outcomes[OUTCOMES], highs_at_least[9], lows_at_least[STUDEVAL_LOW_TOPS];
    /* By deal: */
    uint16_t high[BLOCK], low[BLOCK];
    uint32_t holding[BLOCK];
} player;

typedef struct {
    const studeval_spot *spot;
    uint64_t random;
    size_t deck_size, held, dealt;
    size_t wanted; /* of this block's deals */
    int shares[OUTCOMES];
    double weights[BLOCK]; /* by deal, in chains */
    uint8_t deck[STUDEVAL_DECK], place[STUDEVAL_DECK];
    uint64_t keys[STUDEVAL_DECK];                             /* by place */
    slot slots[STUDEVAL_DECK + STUDEVAL_PLACES_A_NUMBER - 1]; /* the last draws may overrun */
    player players[STUDEVAL_SEATS];
} sampler;

static inline uint32_t pick_holding(const studeval_holdings *range, uint64_t *random) {
    uint64_t point = studeval_random(random) >> (64 - STUDEVAL_WEIGHT_BITS);
    size_t index = (size_t)(point * range->size >> STUDEVAL_WEIGHT_BITS);
    if (range->totals)
        for (index = range->guide[index]; range->totals[index] <= point;)
            index++;
    return (uint32_t)index;
}

enum { RUN = 32 }; /* deals at a time, to keep the stack small */

/* One range's holdings for a run of deals. */
typedef struct {
    uint64_t cards[RUN];
    uint32_t index[RUN];
} run;

/* Picks a holding from every range, and returns whether they share no card. A clash discards every
 * pick, because redrawing only one seat would favour the seats before it. */
static inline int pick_holdings(const studeval_spot *spot, uint64_t *random, run *runs,
                                size_t deal) {
    uint64_t used = 0, clash = 0;
    for (size_t r = 0; r < spot->range_count; r++) {
        const studeval_holdings *range = &spot->ranges[r];
        const uint32_t index = pick_holding(range, random);
        const uint64_t holding = runs[r].cards[deal] = range->holdings[index];
        runs[r].index[deal] = index;
        clash |= used & holding;
        used |= holding;
    }
    return !clash;
}

size_t studeval_count_fits(const studeval_spot *spot, size_t tries) {
    uint64_t random = 0;
    run runs[STUDEVAL_DECK];
    size_t fits = 0;
    while (tries--)
        fits += pick_holdings(spot, &random, runs, 0);
    return fits;
}

typedef struct {
    uint32_t picks[STUDEVAL_DECK];
    uint64_t used;
    double weight; /* 0 if some range had nothing left, and then the picks mean nothing */
} chain;

static inline uint64_t proposal_left(const studeval_holdings *range, size_t index, uint64_t used) {
    return range->proposals[index] & -(uint64_t)!(range->holdings[index] & used);
}

static inline double uniform(uint64_t *random) {
    return (double)(studeval_random(random) >> 11) * 0x1p-53;
}

/* Picks a holding that has no used card, and returns the total of all such holdings' proposals. */
static uint64_t pick_unused(const studeval_holdings *range, uint64_t used, uint64_t *random,
                            uint32_t *pick) {
    uint64_t total = 0, in_chosen = 0;
    size_t chosen = 0;
    for (size_t first = 0; first < range->size; first += STUDEVAL_BUNCH) {
        const size_t end =
            first + STUDEVAL_BUNCH < range->size ? first + STUDEVAL_BUNCH : range->size;
        uint64_t in_bunch = 0;
        if (range->in_common[first / STUDEVAL_BUNCH] & used)
            continue;
        for (size_t index = first; index < end; index++)
            in_bunch += proposal_left(range, index, used);
        total += in_bunch;
        if (uniform(random) * (double)total < (double)in_bunch) /* reservoir sampling */
            chosen = first, in_chosen = in_bunch;
    }
    if (total)
        for (uint64_t point = (uint64_t)(uniform(random) * (double)in_chosen);
             point >= proposal_left(range, chosen, used);)
            point -= proposal_left(range, chosen++, used);
    *pick = (uint32_t)chosen;
    return total;
}

static void start_chain(const studeval_spot *spot, uint64_t *random, chain *c) {
    *c = (chain){.weight = 1};
    for (size_t r = 0; r < spot->range_count && c->weight; r++) {
        const studeval_holdings *range = &spot->ranges[r];
        const uint64_t total = pick_unused(range, c->used, random, &c->picks[r]);
        c->weight *=
            range->weights[c->picks[r]] * (double)total / (double)range->proposals[c->picks[r]];
        c->used |= range->holdings[c->picks[r]];
    }
}

static inline void move_chain(const studeval_spot *spot, uint64_t *random, chain *c) {
    for (size_t r = 0; r < spot->range_count; r++) {
        const studeval_holdings *range = &spot->ranges[r];
        const uint32_t pick = pick_holding(range, random);
        const uint64_t others = c->used ^ range->holdings[c->picks[r]];
        c->picks[r] = range->holdings[pick] & others ? c->picks[r] : pick;
        c->used = others | range->holdings[c->picks[r]];
    }
}

double studeval_chains_worth(const studeval_spot *spot, size_t chains) {
    uint64_t random = 0;
    double sum = 0, squares = 0;
    for (chain c; chains--; sum += c.weight, squares += c.weight * c.weight)
        start_chain(spot, &random, &c);
    return squares ? sum * sum / squares : 0;
}

static size_t cards_in(const studeval_holdings *range) {
    uint8_t list[STUDEVAL_DECK];
    return studeval_list_cards(range->holdings[0], list);
}

/* Puts a run's holdings into their slots. */
static inline void lay_picks(sampler *s, run *runs, size_t first) {
    slot *out = s->slots;
    for (size_t r = 0; r < s->spot->range_count; r++) {
        const studeval_holdings *range = &s->spot->ranges[r];
        uint64_t *left = runs[r].cards;
        if (range->by_holding)
            memcpy(s->players[studeval_lowest_bit(range->seats)].holding + first, runs[r].index,
                   sizeof runs[r].index);
        for (; left[0]; out++)
            for (size_t deal = 0; deal < RUN; deal++) {
                uint64_t cards = left[deal];
                left[deal] = cards & (cards - 1);
                (*out)[first + deal] = s->place[studeval_lowest_bit(cards)];
            }
    }
}

static void deal_ranges(sampler *s) {
    const studeval_spot spot = *s->spot;
    uint64_t random = s->random;
    run runs[STUDEVAL_DECK];
    for (size_t first = 0; first < BLOCK; first += RUN) {
        for (size_t deal = 0; deal < RUN;)
            deal += pick_holdings(&spot, &random, runs, deal);
        lay_picks(s, runs, first);
    }
    s->random = random;
}

static void deal_chains(sampler *s) {
    const studeval_spot spot = *s->spot;
    run runs[STUDEVAL_DECK];
    chain c = {.weight = 0};
    for (size_t deal = 0; deal < BLOCK; deal++) {
        if (deal % spot.chain == 0 && deal < s->wanted)
            start_chain(&spot, &s->random, &c);
        else if (c.weight)
            move_chain(&spot, &s->random, &c);
        s->weights[deal] = c.weight;
        for (size_t r = 0; r < spot.range_count; r++) {
            runs[r].index[deal % RUN] = c.picks[r];
            runs[r].cards[deal % RUN] = spot.ranges[r].holdings[c.picks[r]];
        }
        if (deal % RUN == RUN - 1)
            lay_picks(s, runs, deal + 1 - RUN);
    }
    /* A deal of no weight is still scored, so it gets cards that do not clash. */
    for (size_t deal = 0; deal < BLOCK; deal++)
        for (size_t held = 0; !s->weights[deal] && held < s->held; held++)
            s->slots[held][deal] = (uint8_t)held;
}

/* Gives each drawn slot a place among the cards that the slots before it leave. */
static void draw(sampler *s) {
    uint64_t random = s->random;
    for (size_t first = s->held; first < s->dealt; first += STUDEVAL_PLACES_A_NUMBER) {
        uint64_t left = s->deck_size - first;
        for (size_t deal = 0; deal < BLOCK; deal++) {
            uint64_t fraction = studeval_random(&random);
            for (size_t i = 0; i < STUDEVAL_PLACES_A_NUMBER; i++)
                s->slots[first + i][deal] = studeval_place(&fraction, left - i);
        }
    }
    s->random = random;
}

static void close_gap(uint8_t *restrict later, const uint8_t *restrict taken) {
    for (size_t deal = 0; deal < BLOCK; deal++)
        later[deal] -= later[deal] > taken[deal];
}

/* Turns a slot's places among the cards left into places in the whole deck. */
static void open_gaps(slot *slots, size_t later) {
    enum { AT_ONCE = 128 }; /* deals, which fit in vector registers */
    for (size_t first = 0; first < BLOCK; first += AT_ONCE) {
        uint8_t places[AT_ONCE];
        memcpy(places, slots[later] + first, AT_ONCE);
        for (size_t taken = later; taken--;)
            for (size_t deal = 0; deal < AT_ONCE; deal++)
                places[deal] += places[deal] >= slots[taken][first + deal];
        memcpy(slots[later] + first, places, AT_ONCE);
    }
}

/* Places among the cards left are a Lehmer code. The ranges' cards are put into that code, the
 * draws are added, and decoding gives places in the whole deck with none twice. */
static void deal_block(sampler *s) {
    if (s->spot->chain)
        deal_chains(s);
    else if (s->held)
        deal_ranges(s);
    for (size_t taken = 0; taken < s->held; taken++)
        for (size_t later = taken + 1; later < s->held; later++)
            close_gap(s->slots[later], s->slots[taken]);
    draw(s);
    for (size_t later = s->dealt; later--;)
        open_gaps(s->slots, later);
}

STUDEVAL_INLINE void score_slots(const sampler *s, player *p, size_t count) {
    uint32_t both[BLOCK];
    uint16_t flushes[BLOCK];
    size_t flush_count = 0;
    const studeval_game game = s->spot->game;
    for (size_t deal = 0; deal < BLOCK; deal++) {
        uint64_t key = p->named.key;
        for (size_t i = 0; i < count; i++)
            key += s->keys[p->slots[i][deal]];
        both[deal] = studeval_pattern((uint32_t)(key >> 32));
        flushes[flush_count] = (uint16_t)deal;
        flush_count += (key & STUDEVAL_FIVE_SUITED) != 0;
    }
    while (flush_count--) {
        size_t deal = flushes[flush_count];
        studeval_hand hand = p->named;
        for (size_t i = 0; i < count; i++)
            hand = studeval_add_card(hand, s->deck[p->slots[i][deal]]);
        both[deal] = (both[deal] & 0xFFFF0000) | studeval_flush(hand.suits);
    }
    for (size_t deal = 0; deal < BLOCK; deal++) {
        studeval_score score = studeval_contest(studeval_halves(both[deal], game), game);
        p->high[deal] = score.high;
        p->low[deal] = score.low;
    }
}

static void score_player(const sampler *s, player *p) {
    /* A constant count lets the compiler unroll the sum. */
    switch (p->count) {
    case 3: score_slots(s, p, 3); break;
    case 4: score_slots(s, p, 4); break;
    case 6: score_slots(s, p, 6); break;
    case 7: score_slots(s, p, 7); break;
    default: score_slots(s, p, p->count);
    }
}

typedef struct {
    uint16_t best[BLOCK], ways[BLOCK];
} leaders;

static void enter(leaders *restrict h, const uint16_t *restrict scores) {
    for (size_t deal = 0; deal < BLOCK; deal++) {
        uint16_t score = scores[deal], best = h->best[deal], ways = h->ways[deal];
        h->ways[deal] = (uint16_t)(score > best ? 1 : ways + (score == best));
        h->best[deal] = score > best ? score : best;
    }
}

/* Adds how many scores reach each floor. A constant `count` lets them be counted in one pass. */
STUDEVAL_INLINE void count_at_least(const uint16_t *scores, size_t deals, const uint16_t *floors,
                                    size_t count, uint64_t *totals) {
    uint16_t reached[STUDEVAL_LOW_TOPS] = {0};
    for (size_t deal = 0; deal < deals; deal++)
        for (size_t i = 0; i < count; i++)
            reached[i] += scores[deal] >= floors[i];
    for (size_t i = 0; i < count; i++)
        totals[i] += reached[i];
}

static void find_outcomes(const player *restrict p, const leaders *high, const leaders *low,
                          uint16_t *restrict outcome) {
    for (size_t deal = 0; deal < BLOCK; deal++) {
        uint16_t high_ways = high->ways[deal] & -(p->high[deal] == high->best[deal]);
        uint16_t low_ways = low->ways[deal] & -(p->low[deal] == low->best[deal]);
        low_ways = low->best[deal] ? low_ways : STUDEVAL_NO_LOW;
        outcome[deal] = (uint16_t)(high_ways * (STUDEVAL_NO_LOW + 1) + low_ways);
    }
}

static inline size_t low_tops(studeval_game game) {
    return game == STUDEVAL_RAZZ ? STUDEVAL_LOW_TOPS : game == STUDEVAL_STUD8 ? 4 : 0;
}

/* Deals of equal weight are counted in integers, and reported at the end. */
static void count_deals(const sampler *s, player *restrict p, const uint16_t *outcome) {
    const size_t deals = s->wanted;
    const studeval_game game = s->spot->game;
    for (size_t deal = 0; deal < deals; deal++)
        p->outcomes[outcome[deal]]++;
    p->highs_at_least[0] += deals;
    if (game == STUDEVAL_RAZZ)
        count_at_least(p->high, deals, studeval_low_floors, low_tops(STUDEVAL_RAZZ),
                       p->lows_at_least);
    else
        count_at_least(p->high, deals, studeval_category_floors + 1, 8, p->highs_at_least + 1);
    if (game == STUDEVAL_STUD8)
        count_at_least(p->low, deals, studeval_low_floors, low_tops(STUDEVAL_STUD8),
                       p->lows_at_least);
}

static void report(const player *p, studeval_game game, studeval_tally *tally) {
    const uint64_t *highs = p->highs_at_least, *lows = p->lows_at_least;
    for (size_t high = 0, i = 0; high <= STUDEVAL_SEATS; high++)
        for (size_t low = 0; low <= STUDEVAL_NO_LOW; low++)
            tally->outcomes[high][low] += (double)p->outcomes[i++];
    for (size_t kind = 0; game != STUDEVAL_RAZZ && kind < 9; kind++)
        tally->categories[kind] += (double)(highs[kind] - (kind < 8 ? highs[kind + 1] : 0));
    for (size_t top = 0; top < low_tops(game); top++)
        tally->lows[top] += (double)(lows[top] - (top ? lows[top - 1] : 0));
    if (game == STUDEVAL_RAZZ)
        tally->lows[STUDEVAL_LOW_TOPS] += (double)(highs[0] - lows[STUDEVAL_LOW_TOPS - 1]);
}

static inline void add_squares(double squares[3], double weight, double shares) {
    squares[0] += weight * weight;
    squares[1] += weight * shares;
    squares[2] += shares * shares;
}

static void weigh_chains(const sampler *s, const player *p, const uint16_t *outcome,
                         studeval_tally *tally) {
    for (size_t deal = 0; deal < s->wanted;) {
        double weights = 0, shares = 0;
        do {
            const double weight = s->weights[deal];
            const size_t high = outcome[deal] / (STUDEVAL_NO_LOW + 1);
            tally->outcomes[high][outcome[deal] % (STUDEVAL_NO_LOW + 1)] += weight;
            studeval_tally_hand(tally, (studeval_score){p->high[deal], p->low[deal]}, s->spot->game,
                                weight);
            weights += weight;
            shares += weight * s->shares[outcome[deal]];
        } while (++deal < s->wanted && deal % s->spot->chain);
        add_squares(tally->chains, weights, shares);
    }
}

static inline void add_part(studeval_subtotal *subtotal, double weight, double shares) {
    studeval_add_deals(subtotal, weight, shares);
    add_squares(subtotal->squares, weight, shares);
}

/* Adds each deal to the subtotal that `which` gives for it. */
static void break_down(const sampler *s, const uint16_t *outcome, const uint32_t *which,
                       studeval_subtotal *subtotals) {
    const size_t length = s->spot->chain;
    for (size_t deal = 0; !length && deal < s->wanted; deal++)
        add_part(&subtotals[which[deal]], 1, s->shares[outcome[deal]]);
    /* A chain's deals are not independent, so those that share a subtotal go in as one part. */
    for (size_t first = 0; length && first < s->wanted; first += length) {
        const size_t end = first + length < s->wanted ? first + length : s->wanted;
        for (size_t deal = first; deal < end; deal++) {
            subtotals[which[deal]].part_weight += s->weights[deal];
            subtotals[which[deal]].part_shares += s->weights[deal] * s->shares[outcome[deal]];
        }
        for (size_t deal = first; deal < end; deal++) {
            studeval_subtotal *subtotal = &subtotals[which[deal]];
            add_part(subtotal, subtotal->part_weight, subtotal->part_shares);
            subtotal->part_weight = subtotal->part_shares = 0;
        }
    }
}

static void tally_player(const sampler *s, player *p, const leaders *high, const leaders *low,
                         studeval_tally *tally) {
    uint16_t outcome[BLOCK];
    find_outcomes(p, high, low, outcome);
    if (s->spot->chain)
        weigh_chains(s, p, outcome, tally);
    else
        count_deals(s, p, outcome);
    if (p->by_holding)
        break_down(s, outcome, p->holding, p->by_holding);
    if (p->by_next_card) {
        uint32_t cards[BLOCK];
        for (size_t deal = 0; deal < BLOCK; deal++)
            cards[deal] = s->deck[p->next[deal]];
        break_down(s, outcome, cards, p->by_next_card);
    }
}

static void assign_slots(sampler *s) {
    const studeval_spot *spot = s->spot;
    for (const studeval_holdings *range = spot->ranges; range < spot->ranges + spot->range_count;
         range++)
        for (size_t left = cards_in(range); left--; s->held++)
            for (size_t seat = 0; seat < spot->seats; seat++) {
                player *p = &s->players[seat];
                if (range->seats >> seat & 1) {
                    p->slots[p->count++] = s->slots[s->held];
                    p->by_holding = range->by_holding ? range->by_holding : p->by_holding;
                }
                if (spot->next_card == STUDEVAL_NEXT_COMMUNITY && studeval_is_community(range))
                    p->next = s->slots[s->held];
            }
    s->dealt = s->held;
    for (size_t seat = 0; seat < spot->seats; seat++) {
        player *p = &s->players[seat];
        p->named = studeval_add_cards(studeval_empty_hand(), spot->named[seat]);
        if (spot->next_card)
            p->by_next_card = spot->by_next_card + seat * STUDEVAL_DECK;
        if (spot->next_card == STUDEVAL_NEXT_DRAWN)
            p->next = s->slots[s->dealt];
        for (size_t i = 0; i < spot->draws[seat]; i++)
            p->slots[p->count++] = s->slots[s->dealt++];
    }
}

void studeval_sample(const studeval_spot *spot, uint64_t seed, uint64_t stream, size_t deals,
                     studeval_tally *tallies) {
    sampler s; /* most of it is room for a block, which it would be a waste to clear */
    s.spot = spot;
    s.random = studeval_stream(seed, stream);
    s.held = 0;
    for (size_t seat = 0; seat < spot->seats; seat++)
        memset(&s.players[seat], 0, offsetof(player, high));
    for (int high = 0, i = 0; high <= (int)spot->seats; high++)
        for (int low = 0; low <= STUDEVAL_NO_LOW; low++)
            s.shares[i++] = studeval_share(high, low);
    s.deck_size = studeval_list_cards(spot->deck, s.deck);
    for (size_t place = 0; place < s.deck_size; place++) {
        s.place[s.deck[place]] = (uint8_t)place;
        s.keys[place] = studeval_keys[s.deck[place]];
    }
    assign_slots(&s);

    for (size_t done = 0; done < deals; done += BLOCK) {
        leaders high = {{0}, {0}}, low = {{0}, {0}};
        s.wanted = deals - done < BLOCK ? deals - done : BLOCK;
        deal_block(&s);
        for (size_t seat = 0; seat < spot->seats; seat++) {
            score_player(&s, &s.players[seat]);
            enter(&high, s.players[seat].high);
            enter(&low, s.players[seat].low);
        }
        for (size_t seat = 0; seat < spot->seats; seat++)
            tally_player(&s, &s.players[seat], &high, &low, &tallies[seat]);
    }
    for (size_t seat = 0; seat < spot->seats; seat++)
        report(&s.players[seat], spot->game, &tallies[seat]);
}
