/* Samples deals, a block at a time. Each step is a plain loop over the block's deals, which
 * compilers turn into vector code, and no deck is ever shuffled in memory. */
#include "equity/common.h"
#include "random.h"
#include "scoring/tables.h"

enum { BLOCK = STUDEVAL_SAMPLE_BLOCK, OUTCOMES = (STUDEVAL_SEATS + 1) * (STUDEVAL_NO_LOW + 1) };

/* A slot is one card of a deal, such as a seat's next. It holds that card, as its place in the
 * deck, for every deal of the block. The ranges' slots come first and then the random draws. */
typedef uint8_t slot[BLOCK];

typedef struct {
    studeval_hand named;
    size_t count;
    const uint8_t *slots[7], *next;
    uint16_t high[BLOCK], low[BLOCK];
    uint64_t outcomes[OUTCOMES], at_least[9], lows;
} player;

typedef struct {
    const studeval_spot *spot;
    uint64_t random;
    size_t deck_size, held, dealt;
    uint8_t deck[STUDEVAL_DECK], place[STUDEVAL_DECK];
    uint64_t keys[STUDEVAL_DECK];                             /* by place */
    slot slots[STUDEVAL_DECK + STUDEVAL_PLACES_A_NUMBER - 1]; /* the last draws may overrun */
    player players[STUDEVAL_SEATS];
} sampler;

static inline uint64_t pick_holding(const studeval_range *range, uint64_t *random) {
    uint64_t point = studeval_random(random) >> (64 - STUDEVAL_WEIGHT_BITS);
    size_t index = (size_t)(point * range->size >> STUDEVAL_WEIGHT_BITS);
    if (range->totals)
        for (index = range->guide[index]; range->totals[index] <= point;)
            index++;
    return range->holdings[index];
}

/* Picks a holding from every range, and returns whether they fit. A clash voids all of them:
 * to pick again for one seat alone would favour the seats before it. */
static inline int pick_holdings(const studeval_spot *spot, uint64_t *random, uint64_t *picks,
                                size_t stride) {
    uint64_t used = 0, clash = 0;
    for (size_t r = 0; r < spot->range_count; r++) {
        uint64_t holding = picks[r * stride] = pick_holding(&spot->ranges[r], random);
        clash |= used & holding;
        used |= holding;
    }
    return !clash;
}

size_t studeval_count_fits(const studeval_spot *spot, size_t tries) {
    uint64_t random = 0, picks[STUDEVAL_DECK];
    size_t fits = 0;
    while (tries--)
        fits += pick_holdings(spot, &random, picks, 1);
    return fits;
}

static size_t cards_in(const studeval_range *range) {
    uint8_t list[STUDEVAL_DECK];
    return studeval_list_cards(range->holdings[0], list);
}

static void deal_ranges(sampler *s) {
    enum { RUN = 32 }; /* deals at a time, to keep the stack small */
    const studeval_spot spot = *s->spot;
    uint64_t random = s->random, picks[STUDEVAL_DECK * RUN];
    for (size_t first = 0; first < BLOCK; first += RUN) {
        for (size_t deal = 0; deal < RUN;)
            deal += pick_holdings(&spot, &random, picks + deal, RUN);
        slot *out = s->slots;
        for (uint64_t *left = picks; left < picks + spot.range_count * RUN; left += RUN)
            for (; left[0]; out++)
                for (size_t deal = 0; deal < RUN; deal++) {
                    uint64_t cards = left[deal];
                    left[deal] = cards & (cards - 1);
                    (*out)[first + deal] = s->place[studeval_lowest_bit(cards)];
                }
    }
    s->random = random;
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

static void open_gap(uint8_t *restrict later, const uint8_t *restrict taken) {
    for (size_t deal = 0; deal < BLOCK; deal++)
        later[deal] += later[deal] >= taken[deal];
}

/* Places among the cards left are a Lehmer code. The ranges' cards are put into that code, the
 * draws are added, and decoding gives places in the whole deck with none twice. */
static void deal_block(sampler *s) {
    if (s->held)
        deal_ranges(s);
    for (size_t taken = 0; taken < s->held; taken++)
        for (size_t later = taken + 1; later < s->held; later++)
            close_gap(s->slots[later], s->slots[taken]);
    draw(s);
    for (size_t taken = s->dealt; taken--;)
        for (size_t later = taken + 1; later < s->dealt; later++)
            open_gap(s->slots[later], s->slots[taken]);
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
} half;

static void enter(half *restrict h, const uint16_t *restrict scores) {
    for (size_t deal = 0; deal < BLOCK; deal++) {
        uint16_t score = scores[deal], best = h->best[deal], ways = h->ways[deal];
        h->ways[deal] = (uint16_t)(score > best ? 1 : ways + (score == best));
        h->best[deal] = score > best ? score : best;
    }
}

static uint16_t count_at_least(const uint16_t *scores, size_t deals, uint16_t floor) {
    uint16_t count = 0;
    for (size_t deal = 0; deal < deals; deal++)
        count += scores[deal] >= floor;
    return count;
}

static void count_outcomes(const sampler *s, player *restrict p, const half *high, const half *low,
                           size_t deals, const int *shares, studeval_tally *tally) {
    uint16_t outcome[BLOCK];
    for (size_t deal = 0; deal < BLOCK; deal++) {
        uint16_t high_ways = high->ways[deal] & -(p->high[deal] == high->best[deal]);
        uint16_t low_ways = low->ways[deal] & -(p->low[deal] == low->best[deal]);
        low_ways = low->best[deal] ? low_ways : STUDEVAL_NO_LOW;
        outcome[deal] = (uint16_t)(high_ways * (STUDEVAL_NO_LOW + 1) + low_ways);
    }
    for (size_t deal = 0; deal < deals; deal++)
        p->outcomes[outcome[deal]]++;
    p->at_least[0] += deals;
    for (size_t category = 1; category < 9; category++)
        p->at_least[category] += count_at_least(p->high, deals, studeval_category_floors[category]);
    p->lows += count_at_least(p->low, deals, 1);
    for (size_t deal = 0; p->next && deal < deals; deal++) {
        size_t card = s->deck[p->next[deal]];
        tally->next_weights[card] += 1;
        tally->next_shares[card] += shares[outcome[deal]];
    }
}

static void assign_slots(sampler *s) {
    const studeval_spot *spot = s->spot;
    for (const studeval_range *range = spot->ranges; range < spot->ranges + spot->range_count;
         range++)
        for (size_t left = cards_in(range); left--; s->held++)
            for (size_t seat = 0; seat < spot->seats; seat++) {
                player *p = &s->players[seat];
                if (range->seats >> seat & 1)
                    p->slots[p->count++] = s->slots[s->held];
                if (spot->next_card == STUDEVAL_NEXT_COMMUNITY && studeval_is_community(range))
                    p->next = s->slots[s->held];
            }
    s->dealt = s->held;
    for (size_t seat = 0; seat < spot->seats; seat++) {
        player *p = &s->players[seat];
        p->named = studeval_add_cards(studeval_empty_hand(), spot->named[seat]);
        if (spot->next_card == STUDEVAL_NEXT_DRAWN)
            p->next = s->slots[s->dealt];
        for (size_t i = 0; i < spot->draws[seat]; i++)
            p->slots[p->count++] = s->slots[s->dealt++];
    }
}

static void report(const player *p, studeval_tally *tally) {
    for (size_t i = 0; i < OUTCOMES; i++)
        tally->outcomes[i / (STUDEVAL_NO_LOW + 1)][i % (STUDEVAL_NO_LOW + 1)] +=
            (double)p->outcomes[i];
    for (size_t category = 0; category < 9; category++)
        tally->categories[category] +=
            (double)(p->at_least[category] - (category < 8 ? p->at_least[category + 1] : 0));
    tally->lows += (double)p->lows;
}

void studeval_sample(const studeval_spot *spot, uint64_t seed, uint64_t stream, size_t deals,
                     studeval_tally *tallies) {
    sampler s = {.spot = spot, .random = studeval_stream(seed, stream)};
    int shares[OUTCOMES];
    for (int i = 0; i < OUTCOMES; i++)
        shares[i] = studeval_share(i / (STUDEVAL_NO_LOW + 1), i % (STUDEVAL_NO_LOW + 1));
    s.deck_size = studeval_list_cards(spot->deck, s.deck);
    for (size_t place = 0; place < s.deck_size; place++) {
        s.place[s.deck[place]] = (uint8_t)place;
        s.keys[place] = studeval_keys[s.deck[place]];
    }
    assign_slots(&s);

    for (size_t done = 0; done < deals; done += BLOCK) {
        half high = {{0}, {0}}, low = {{0}, {0}};
        size_t wanted = deals - done < BLOCK ? deals - done : BLOCK;
        deal_block(&s);
        for (size_t seat = 0; seat < spot->seats; seat++) {
            score_player(&s, &s.players[seat]);
            enter(&high, s.players[seat].high);
            enter(&low, s.players[seat].low);
        }
        for (size_t seat = 0; seat < spot->seats; seat++)
            count_outcomes(&s, &s.players[seat], &high, &low, wanted, shares, &tallies[seat]);
    }
    for (size_t seat = 0; seat < spot->seats; seat++)
        report(&s.players[seat], &tallies[seat]);
}
