/* Range against range on seventh street, in time that is linear in the number of holdings.
 *
 * Both seats' holdings are sorted by strength once. A sweep then goes up through one seat's, and
 * adds the other's weights to running totals as it passes them. There is a total for all holdings,
 * for those with each card, and for those with each pair of cards. Inclusion-exclusion over a
 * holding's three cards leaves the weight of those that share no card with it.
 *
 * Each weight is rounded down to a whole number of units, so that subtracting leaves no error.
 */
#include <string.h>

#include "equity/common.h"
#include "scoring/checked.h"

enum { UNSEEN = STUDEVAL_MOST_UNSEEN, SCORE_BITS = 13, HALVES = 2 };

typedef struct {
    int64_t all, by_card[UNSEEN], by_pair[UNSEEN][UNSEEN]; /* by place, the lower first */
} totals;

/* A hand's strength for one half of the pot. For the second half, that is its low if it has one. If
 * not, it is its high, which counts below every low. */
static uint16_t strength_for(size_t half, studeval_score halves) {
    return half && halves.low ? (uint16_t)(1 << SCORE_BITS | halves.low) : halves.high;
}

static uint16_t strength_of(const studeval_matchup *matchup, studeval_hand board, size_t holding,
                            size_t half, studeval_game game) {
    for (size_t i = 0; i < 3; i++)
        board = studeval_add_card(board, matchup->holdings[holding][i]);
    return strength_for(half, studeval_main_half_first(studeval_score_hand(board, game), game));
}

/* A counting sort of one seat's holdings by their strength for one half. */
static void rank_holdings(const studeval_matchup *matchup, studeval_hand board, size_t half,
                          studeval_game game, const uint8_t *place_of, studeval_ranked *ranked) {
    uint16_t starts[(2 << SCORE_BITS) + 1] = {0};
    for (size_t i = 0; i < matchup->size; i++)
        starts[strength_of(matchup, board, i, half, game) + 1]++;
    for (size_t strength = 1; strength < 2 << SCORE_BITS; strength++)
        starts[strength] += starts[strength - 1];
    for (size_t i = 0; i < matchup->size; i++) {
        const uint8_t *cards = matchup->holdings[i];
        const uint16_t strength = strength_of(matchup, board, i, half, game);
        ranked[starts[strength]++] = (studeval_ranked){
            (uint16_t)i, strength, {place_of[cards[0]], place_of[cards[1]], place_of[cards[2]]}, 0};
    }
}

static studeval_status take_cards(uint64_t *deck, const uint8_t *cards, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (cards[i] >= STUDEVAL_DECK)
            return STUDEVAL_BAD_CARD;
        if (!(*deck >> cards[i] & 1))
            return STUDEVAL_DUPLICATE_CARD;
        *deck ^= UINT64_C(1) << cards[i];
    }
    return STUDEVAL_OK;
}

studeval_status studeval_make_matchup(studeval_matchup *matchup, const uint8_t boards[8],
                                      const uint8_t *dead, size_t dead_count, studeval_game game) {
    uint64_t deck = STUDEVAL_EVERY_CARD;
    studeval_status status = studeval_check_game(game);
    status = status ? status : take_cards(&deck, boards, 8);
    status = status ? status : take_cards(&deck, dead, dead_count);
    if (status || dead_count > UNSEEN - 6)
        return status ? status : STUDEVAL_BAD_COUNT;

    uint8_t unseen[STUDEVAL_DECK], place_of[STUDEVAL_DECK];
    const size_t places = matchup->unseen = studeval_list_cards(deck, unseen);
    matchup->size = 0;
    for (size_t a = 0; a < places; a++) {
        place_of[unseen[a]] = (uint8_t)a;
        for (size_t b = a + 1; b < places; b++)
            for (size_t c = b + 1; c < places; c++)
                memcpy(matchup->holdings[matchup->size++],
                       (uint8_t[]){unseen[a], unseen[b], unseen[c]}, 3);
    }
    studeval_hand hands[2] = {studeval_empty_hand(), studeval_empty_hand()};
    for (size_t i = 0; i < 8; i++)
        hands[i / 4] = studeval_add_card(hands[i / 4], boards[i]);
    matchup->halves = studeval_worst_second(game) <= STUDEVAL_BEST_LOW ? HALVES : 1;
    for (size_t half = 0; half < matchup->halves; half++)
        for (size_t seat = 0; seat < 2; seat++) {
            studeval_ranked *const ranked = matchup->ranked[half][seat];
            rank_holdings(matchup, hands[seat], half, game, place_of, ranked);
            for (studeval_ranked *own = ranked; own < ranked + matchup->size; own++) {
                uint16_t twin = strength_of(matchup, hands[!seat], own->holding, half, game);
                own->against_twin = (uint8_t)((own->strength > twin) + (own->strength >= twin));
            }
        }
    return STUDEVAL_OK;
}

/* Returns how many units a weight of 1 has, or 0 if a weight is invalid. It is a power of two that
 * brings the total to between 2^TOTAL_BITS and twice that. */
static double scale_of(const double *weights, size_t size) {
    enum { TOTAL_BITS = 59, FRACTION_BITS = 52, PARTS = 4 };
    double parts[PARTS] = {0x1p-900}; /* which keeps the scale finite */
    uint64_t is_bad = 0, bits;
    for (size_t i = 0; i < size; i++) /* every comparison with NaN is false */
        is_bad |= (uint64_t)!(weights[i] >= 0) | (uint64_t)(weights[i] > STUDEVAL_MOST_WEIGHT);
    for (size_t i = 0; i < size % PARTS; i++)
        parts[i] += weights[i];
    for (size_t i = size % PARTS; i < size; i += PARTS)
        for (size_t part = 0; part < PARTS; part++)
            parts[part] += weights[i + part];
    double total = parts[0] + parts[1] + parts[2] + parts[3];
    memcpy(&bits, &total, sizeof bits);
    bits = bits >> FRACTION_BITS << FRACTION_BITS;
    memcpy(&total, &bits, sizeof bits);
    return is_bad ? 0 : (double)(INT64_C(1) << TOTAL_BITS) / total;
}

static inline int64_t units_of_weight(double weight, double scale) {
    return (int64_t)(weight * scale);
}

/* Adds the holdings from `next` on that are weaker than `strength`. Returns the first other one. */
STUDEVAL_INLINE const studeval_ranked *add_below(totals *sums, const studeval_ranked *next,
                                                 const studeval_ranked *end, unsigned strength,
                                                 const double *weights, double scale) {
    int64_t all = sums->all;
    for (; next < end && next->strength < strength; next++) {
        const size_t a = next->places[0], b = next->places[1], c = next->places[2];
        const int64_t weight = units_of_weight(weights[next->holding], scale);
        all += weight;
        sums->by_card[a] += weight;
        sums->by_card[b] += weight;
        sums->by_card[c] += weight;
        sums->by_pair[a][b] += weight;
        sums->by_pair[a][c] += weight;
        sums->by_pair[b][c] += weight;
    }
    sums->all = all;
    return next;
}

/* Returns the weight so far of the holdings that share no card with `own`, by inclusion-exclusion.
 * The caller subtracts the last term, which is the holding of the same three cards. */
static inline int64_t avoiding(const totals *sums, const studeval_ranked *own) {
    const size_t a = own->places[0], b = own->places[1], c = own->places[2];
    return (sums->all - sums->by_card[a]) - (sums->by_card[b] + sums->by_card[c]) +
           (sums->by_pair[a][b] + sums->by_pair[a][c] + sums->by_pair[b][c]);
}

/* Sums are kept as integers in the caller's array of doubles, until they are complete. */
static inline int64_t sum_in(const double *place) {
    int64_t sum;
    memcpy(&sum, place, sizeof sum);
    return sum;
}

static inline void add_to(double *place, int64_t more) {
    more += sum_in(place);
    memcpy(place, &more, sizeof more);
}

/* Adds to `out` twice the weight that each holding beats, and once the weight that it ties. */
static void sweep_half(const studeval_ranked *own, const studeval_ranked *other, size_t size,
                       const double *restrict weights, double scale, double *restrict out) {
    const studeval_ranked *const own_end = own + size, *const other_end = other + size;
    totals sums = {0};
    while (own < own_end) {
        const unsigned strength = own->strength;
        other = add_below(&sums, other, other_end, strength, weights, scale);
        const int is_tied = other < other_end && other->strength == strength;
        if (is_tied) {
            for (const studeval_ranked *at = own; at < own_end && at->strength == strength; at++)
                add_to(&out[at->holding], avoiding(&sums, at));
            other = add_below(&sums, other, other_end, strength + 1, weights, scale);
        }
        const int64_t times = is_tied ? 1 : 2;
        for (; own < own_end && own->strength == strength; own++) {
            const int64_t twin = units_of_weight(weights[own->holding], scale);
            add_to(&out[own->holding], times * avoiding(&sums, own) - own->against_twin * twin);
        }
    }
}

studeval_status studeval_shares(const studeval_matchup *matchup, int seat, const double *weights,
                                double *out) {
    const size_t size = matchup->size;
    if (seat != 0 && seat != 1)
        return STUDEVAL_BAD_SEAT;
    const double scale = scale_of(weights, size);
    if (!scale)
        return STUDEVAL_BAD_WEIGHTS;
    memset(out, 0, size * sizeof *out);
    for (size_t half = 0; half < matchup->halves; half++)
        sweep_half(matchup->ranked[half][seat], matchup->ranked[half][!seat], size, weights, scale,
                   out);
    const double part = 0.5 / (double)matchup->halves / scale;
    for (size_t i = 0; i < size; i++)
        out[i] = (double)sum_in(&out[i]) * part;
    return STUDEVAL_OK;
}

studeval_status studeval_unblocked(const studeval_matchup *matchup, const double *weights,
                                   double *out) {
    const size_t places = matchup->unseen;
    const double scale = scale_of(weights, matchup->size);
    if (!scale)
        return STUDEVAL_BAD_WEIGHTS;
    /* The holdings come in the order of these loops, so the innermost ones are vectorised. */
    totals sums = {0};
    const double *weight = weights, unit = 1 / scale;
    for (size_t a = 0; a < places; a++)
        for (size_t b = a + 1; b < places; b++) {
            int64_t with_both = 0;
            for (size_t c = b + 1; c < places; c++) {
                const int64_t units = units_of_weight(*weight++, scale);
                with_both += units;
                sums.by_pair[a][c] += units;
                sums.by_pair[b][c] += units;
            }
            sums.by_pair[a][b] += with_both;
            sums.all += with_both;
        }
    /* Each holding with a card is in the totals of two pairs that include that card. */
    for (size_t a = 0; a < places; a++) {
        for (size_t b = a + 1; b < places; b++) {
            sums.by_card[a] += sums.by_pair[a][b];
            sums.by_card[b] += sums.by_pair[a][b];
        }
        sums.by_card[a] /= 2;
    }
    for (size_t a = 0; a < places; a++)
        for (size_t b = a + 1; b < places; b++) {
            const int64_t so_far =
                sums.all - sums.by_card[a] - sums.by_card[b] + sums.by_pair[a][b];
            for (size_t c = b + 1; c < places; c++)
                *out++ = unit * (double)(so_far - sums.by_card[c] + sums.by_pair[a][c] +
                                         sums.by_pair[b][c] - units_of_weight(*weights++, scale));
        }
    return STUDEVAL_OK;
}
