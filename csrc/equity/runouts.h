/* Lists, weighs and sorts one seat's run-outs, for an exact count.
 *
 * A run-out is all the cards that a seat takes from the deck. It may include cards of the seat's
 * range, and its weight is then the total weight of the holdings within it.
 */
#ifndef STUDEVAL_RUNOUTS_H
#define STUDEVAL_RUNOUTS_H

#include <string.h>

#include "equity/subsets.h"

enum { MOST_DRAWS = STUDEVAL_MOST_DRAWS };

/* The cards that run-outs are drawn from. A card's place is its index in `cards`. */
typedef struct {
    studeval_game game;
    numbering sets;
    size_t size;
    uint8_t cards[STUDEVAL_DECK], place_of[STUDEVAL_DECK];
} stock;

typedef struct {
    uint64_t places;    /* a bit for each of its cards */
    uint64_t units;     /* its weight */
    uint32_t copies;    /* how many written holdings it stands for */
    uint16_t high, low; /* the scores that it gives the seat; a low counts from 1 for the worst */
} runout;

/* Totals over the holdings that contain a set of cards. */
typedef struct {
    uint64_t units;
    uint32_t copies, holding; /* the index of the holding that is the set itself, if any is */
} containing;

/* One seat, and the list of its run-outs. */
typedef struct {
    size_t seat, size, drawn; /* a run-out has `size` cards, of which `drawn` are a holding's */
    const studeval_holdings *range; /* that those come from */
    containing *holdings;           /* by set, up to the size `drawn` */
    runout *runouts;
    size_t count; /* of those that have any weight */
} player;

/* Lists and scores each way to add `draws` cards to a hand, from the places before `below`.
 * Returns the end of the list. */
static runout *list_runouts(const stock *left, studeval_hand hand, uint64_t places, size_t below,
                            size_t draws, runout *out) {
    if (!draws) {
        const studeval_game game = left->game;
        studeval_score score = studeval_main_half_first(studeval_score_hand(hand, game), game);
        *out = (runout){places, 1, 1, score.high,
                        (uint16_t)(score.low ? score.low - studeval_worst_second(game) + 1 : 0)};
        return out + 1;
    }
    for (size_t place = draws - 1; place < below; place++)
        out = list_runouts(left, studeval_add_card(hand, left->cards[place]),
                           places | UINT64_C(1) << place, place, draws - 1, out);
    return out;
}

/* Fills in a player's table from the holdings of one group that the deck can still make. */
static void enter_holdings(const stock *left, const player *p, const studeval_groups *groups,
                           size_t group, uint64_t deck) {
    memset(p->holdings, 0, left->sets.first[p->drawn + 1] * sizeof *p->holdings);
    for (uint64_t at = groups->starts[group]; at < groups->starts[group + 1]; at++) {
        const uint64_t index = groups->members[at];
        uint64_t cards = p->range->holdings[index] ^ groups->dealt[group], places = 0;
        if (cards & ~deck)
            continue;
        for (; cards; cards &= cards - 1)
            places |= UINT64_C(1) << left->place_of[studeval_lowest_bit(cards)];
        uint32_t numbers[1 << MOST_DRAWS];
        number_subsets(&left->sets, places, p->drawn, numbers);
        for (size_t i = 0; i < 1u << p->drawn; i++) {
            p->holdings[numbers[i]].units += groups->units[at];
            p->holdings[numbers[i]].copies += (uint32_t)p->range->copies[index];
        }
        p->holdings[numbers[(1u << p->drawn) - 1]].holding = (uint32_t)index;
    }
}

/* Gives each run-out the total weight of the holdings within it. */
static void weigh_runouts(const stock *left, player *p) {
    for (runout *run = p->runouts; run < p->runouts + p->count; run++) {
        uint32_t numbers[1 << MOST_DRAWS];
        number_subsets(&left->sets, run->places, p->size, numbers);
        run->units = run->copies = 0;
        for (size_t i = 0; i < 1u << p->size; i++)
            if (SUBSET_SIZE[i] == p->drawn) {
                run->units += p->holdings[numbers[i]].units;
                run->copies += p->holdings[numbers[i]].copies;
            }
    }
}

/* Copies the run-outs that have any weight, and returns how many there are. */
static size_t keep_possible(const runout *from, runout *to, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        to[kept] = from[i];
        kept += from[i].units != 0;
    }
    return kept;
}

/* One pass of a radix sort. Two passes sort a 13-bit high. */
static void sort_pass(const runout *from, runout *to, size_t size, int shift) {
    uint32_t starts[129] = {0};
    for (size_t i = 0; i < size; i++)
        starts[(from[i].high >> shift & 127) + 1]++;
    for (size_t digit = 1; digit < 128; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < size; i++)
        to[starts[from[i].high >> shift & 127]++] = from[i];
}

static void sort_by_high(const runout *from, runout *to, runout *scratch, size_t size) {
    sort_pass(from, scratch, size, 0);
    sort_pass(scratch, to, size, 7);
}

#endif
