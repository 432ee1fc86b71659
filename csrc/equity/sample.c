/* Samples deals a block at a time. dealing.h or ring.h deals a block, and this file tallies it. */
#include "equity/dealing.h"
#include "equity/ring.h"

/* Splits each deal's high | low << 16. */
static void take_scores(player *restrict p, const uint32_t *restrict both, studeval_game game) {
    for (size_t deal = 0; deal < BLOCK; deal++) {
        studeval_score score = studeval_main_half_first(studeval_halves(both[deal], game), game);
        p->high[deal] = score.high;
        p->low[deal] = score.low;
    }
}

/* Scores a seat's hand in every deal. Flushes are rare, so they are listed and scored
 * afterwards. */
STUDEVAL_INLINE void score_player(const sampler *s, player *p, size_t count) {
    uint32_t both[BLOCK];
    uint16_t flushes[BLOCK];
    size_t flush_count = 0;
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
    take_scores(p, both, s->spot->game);
}

/* Deals and scores a block of independent deals, or of chains. */
static void score_slots(sampler *s) {
    deal_block(s);
    for (player *p = s->players; p < s->players + s->spot->seats; p++)
        switch (p->count) { /* a constant count lets the compiler unroll the sum */
        case 3: score_player(s, p, 3); break;
        case 4: score_player(s, p, 4); break;
        case 6: score_player(s, p, 6); break;
        default: score_player(s, p, p->count);
        }
}

/* Deals and scores a block of rings. */
static void score_rings(sampler *s, studeval_ring *ring) {
    uint32_t both[STUDEVAL_SEATS][BLOCK];
    memset(both, 0, s->spot->seats * sizeof *both);
    for (size_t first = 0; first < s->wanted; first += ring->deals)
        studeval_deal_ring(ring, both[0] + first, BLOCK);
    for (size_t seat = 0; seat < s->spot->seats; seat++)
        take_scores(&s->players[seat], both[seat], s->spot->game);
}

/* For one half of the pot, by deal: the best score so far, and how many seats have it. */
typedef struct {
    uint16_t best[BLOCK], ways[BLOCK];
} leaders;

static void compete(leaders *restrict half, const uint16_t *restrict scores) {
    for (size_t deal = 0; deal < BLOCK; deal++) {
        uint16_t score = scores[deal], best = half->best[deal], ways = half->ways[deal];
        half->ways[deal] = (uint16_t)(score > best ? 1 : ways + (score == best));
        half->best[deal] = score > best ? score : best;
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

/* Writes each deal's outcome for a seat, as a flat index into `studeval_tally.outcomes`. */
static void find_outcomes(const player *restrict p, const leaders *high, const leaders *low,
                          uint16_t *restrict outcome) {
    for (size_t deal = 0; deal < BLOCK; deal++) {
        uint16_t high_ways = high->ways[deal] & -(p->high[deal] == high->best[deal]);
        uint16_t low_ways = low->ways[deal] & -(p->low[deal] == low->best[deal]);
        low_ways = low->best[deal] ? low_ways : STUDEVAL_NO_LOW;
        outcome[deal] = (uint16_t)(high_ways * (STUDEVAL_NO_LOW + 1) + low_ways);
    }
}

/* Deals of equal weight are counted in integers, and reported at the end. */
static void count_deals(const sampler *s, player *restrict p, const uint16_t *outcome) {
    enum { FEW_TOPS = 4 }; /* five to eight */
    const size_t deals = s->wanted;
    const studeval_game game = s->spot->game;
    for (size_t deal = 0; deal < deals; deal++)
        p->outcomes[outcome[deal]]++;
    const uint16_t *const lows = studeval_games[game].plays_high ? p->low : p->high;
    const uint16_t any[] = {STUDEVAL_ANY_LOW};
    if (studeval_games[game].plays_high)
        count_at_least(p->high, deals, studeval_category_floors, 9, p->highs_at_least);
    if (studeval_games[game].worst_low >= studeval_low_floors[FEW_TOPS - 1]) {
        count_at_least(lows, deals, studeval_low_floors, FEW_TOPS, p->lows_at_least);
    } else {
        count_at_least(lows, deals, studeval_low_floors, STUDEVAL_LOW_TOPS, p->lows_at_least);
        count_at_least(lows, deals, any, 1, p->lows_at_least + STUDEVAL_LOW_TOPS);
    }
}

/* Adds what count_deals has counted to the seat's tally. */
static void report(const player *p, studeval_tally *tally) {
    const uint64_t *highs = p->highs_at_least, *lows = p->lows_at_least;
    for (size_t high = 0, i = 0; high <= STUDEVAL_SEATS; high++)
        for (size_t low = 0; low <= STUDEVAL_NO_LOW; low++)
            tally->outcomes[high][low] += (double)p->outcomes[i++];
    for (size_t kind = 0; kind < 9; kind++)
        tally->categories[kind] += (double)(highs[kind] - (kind < 8 ? highs[kind + 1] : 0));
    for (size_t top = 0; top <= STUDEVAL_LOW_TOPS; top++) /* a top that was not counted has 0 */
        tally->lows[top] += lows[top] ? (double)(lows[top] - (top ? lows[top - 1] : 0)) : 0;
}

static inline void add_squares(double squares[3], double weight, double shares) {
    squares[0] += weight * weight;
    squares[1] += weight * shares;
    squares[2] += shares * shares;
}

/* Tallies deals that came in chains, each with its chain's weight. */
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
        add_squares(tally->parts, weights, shares);
    }
}

/* A ring's deals are not independent, so each ring is one part of the sample. */
static void add_rings(const sampler *s, const uint16_t *outcome, studeval_tally *tally) {
    for (size_t first = 0; first < s->wanted; first += s->ring) {
        const size_t deals = s->wanted - first < s->ring ? s->wanted - first : s->ring;
        int shares = 0;
        for (size_t deal = first; deal < first + deals; deal++)
            shares += s->shares[outcome[deal]];
        add_squares(tally->parts, (double)deals, shares);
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
    if (s->ring)
        add_rings(s, outcome, tally);
    if (p->by_holding)
        break_down(s, outcome, p->holding, p->by_holding);
    if (p->by_next_card) {
        uint32_t cards[BLOCK];
        for (size_t deal = 0; deal < BLOCK; deal++)
            cards[deal] = s->deck[p->next[deal]];
        break_down(s, outcome, cards, p->by_next_card);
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
            s.shares[i++] = studeval_parts(high, low);
    s.deck_size = studeval_list_cards(spot->deck, s.deck);
    for (size_t place = 0; place < s.deck_size; place++) {
        s.place[s.deck[place]] = (uint8_t)place;
        s.keys[place] = studeval_keys[s.deck[place]];
    }
    assign_slots(&s);
    studeval_plain_spot plain = {.game = spot->game, .seats = spot->seats, .deck = spot->deck};
    memcpy(plain.named, spot->named, sizeof plain.named);
    memcpy(plain.draws, spot->draws, sizeof plain.draws);
    studeval_ring ring;
    studeval_start_ring(&ring, &plain, s.random);
    s.ring = spot->in_rings ? ring.deals : 0;

    const size_t block = s.ring ? BLOCK - BLOCK % s.ring : BLOCK;
    for (size_t done = 0; done < deals; done += block) {
        leaders high = {{0}, {0}}, low = {{0}, {0}};
        s.wanted = deals - done < block ? deals - done : block;
        if (s.ring)
            score_rings(&s, &ring);
        else
            score_slots(&s);
        for (size_t seat = 0; seat < spot->seats; seat++) {
            compete(&high, s.players[seat].high);
            compete(&low, s.players[seat].low);
        }
        for (size_t seat = 0; seat < spot->seats; seat++)
            tally_player(&s, &s.players[seat], &high, &low, &tallies[seat]);
    }
    for (size_t seat = 0; seat < spot->seats; seat++)
        report(&s.players[seat], &tallies[seat]);
}
