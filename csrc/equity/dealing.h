/* Deals the cards of a block of random deals. Each step is a plain loop over the block's deals,
 * which compilers turn into vector code, and no deck is ever shuffled in memory. */
#ifndef STUDEVAL_DEALING_H
#define STUDEVAL_DEALING_H

#include <string.h>

#include "equity/picking.h"

enum { BLOCK = STUDEVAL_SAMPLE_BLOCK, OUTCOMES = STUDEVAL_OUTCOMES };

/* A slot is one card position, such as a seat's sixth card. For each deal of the block, it holds
 * the place in the deck of the card dealt there. The ranges' slots come first, and then the random
 * draws. */
typedef uint8_t slot[BLOCK];

/* One seat: where its cards are, and its results so far. */
typedef struct {
    studeval_hand named;
    size_t count;                                     /* of its slots */
    const uint8_t *slots[STUDEVAL_MOST_CARDS], *next; /* `next` is the slot of its next card */
    studeval_subtotal *by_holding, *by_next_card;     /* NULL unless they are wanted */
    uint64_t outcomes[OUTCOMES], highs_at_least[9], lows_at_least[STUDEVAL_LOW_TOPS + 1];
    /* By deal: */
    uint16_t high[BLOCK], low[BLOCK];
    uint32_t holding[BLOCK];
} player;

typedef struct {
    const studeval_spot *spot;
    uint64_t random;
    size_t deck_size;
    size_t held, dealt; /* how many slots the ranges fill, and how many there are in all */
    size_t wanted;      /* how many of this block's deals are to be tallied */
    size_t ring;        /* the deals in a ring, or 0 if they do not come in rings */
    int shares[OUTCOMES];
    double weights[BLOCK]; /* by deal, in chains */
    uint8_t deck[STUDEVAL_DECK], place[STUDEVAL_DECK];
    uint64_t keys[STUDEVAL_DECK];                              /* by place */
    slot slots[STUDEVAL_DECK + STUDEVAL_DRAWS_PER_RANDOM - 1]; /* the last draws may overrun */
    player players[STUDEVAL_SEATS];
} sampler;

/* Assigns a slot to every card that is not named, and tells each seat which slots are its own. */
static void assign_slots(sampler *s) {
    const studeval_spot *spot = s->spot;
    for (const studeval_holdings *range = spot->ranges; range < spot->ranges + spot->range_count;
         range++)
        for (size_t left = studeval_count_bits(range->holdings[0]); left--; s->held++)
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

/* Copies the holdings that were picked for a run of deals into their slots. */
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
    /* A deal with a weight of 0 is still scored, so it is given cards that do not clash. */
    for (size_t deal = 0; deal < BLOCK; deal++)
        for (size_t held = 0; !s->weights[deal] && held < s->held; held++)
            s->slots[held][deal] = (uint8_t)held;
}

/* Fills each drawn slot with a random index among the cards that earlier slots have left. */
static void draw(sampler *s) {
    uint64_t random = s->random;
    for (size_t first = s->held; first < s->dealt; first += STUDEVAL_DRAWS_PER_RANDOM) {
        uint64_t left = s->deck_size - first;
        for (size_t deal = 0; deal < BLOCK; deal++) {
            uint64_t fraction = studeval_random(&random);
            for (size_t i = 0; i < STUDEVAL_DRAWS_PER_RANDOM; i++)
                s->slots[first + i][deal] = studeval_place(&fraction, left - i);
        }
    }
    s->random = random;
}

/* Renumbers a slot's places as if the card in the slot `taken` had left the deck. */
static void close_gap(uint8_t *restrict later, const uint8_t *restrict taken) {
    for (size_t deal = 0; deal < BLOCK; deal++)
        later[deal] -= later[deal] > taken[deal];
}

/* Converts a slot's indices among the remaining cards to places in the whole deck. */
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

/* Deals one block. Each card is first written as its index among the cards that remain, which is a
 * Lehmer code. The ranges' cards are converted to that code, and the random draws are appended.
 * Decoding then gives places in the whole deck, with no card repeated. */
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

#endif
