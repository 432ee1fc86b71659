/* Samples each seat's share of the pot from rings, which ring.h describes. Several rings are dealt
 * at once, and then shown down in plain loops that compilers turn into vector code. */
#include "equity/ring.h"

#include <string.h>

enum { STUDEVAL_PASS_DEALS = 192, STUDEVAL_VECTOR_DEALS = 16 };

/* One half of the pot, by deal. */
typedef struct {
    uint16_t scores[STUDEVAL_SEATS][STUDEVAL_PASS_DEALS];
    uint16_t best[STUDEVAL_PASS_DEALS];
    uint16_t ways[STUDEVAL_PASS_DEALS]; /* how many seats have the best score */
    uint16_t each[STUDEVAL_PASS_DEALS]; /* what each of those would take of a half that is split */
} studeval_half;

/* One seat's sums. A share is in parts of STUDEVAL_WHOLE_POT. */
typedef struct {
    uint64_t shares, scoops, wins, squares; /* the last is of whole rings' shares */
} studeval_ring_sums;

static inline void studeval_find_winners(studeval_half *half, size_t seats, size_t deals) {
    for (size_t deal = 0; deal < deals; deal++) {
        half->best[deal] = half->scores[0][deal];
        half->ways[deal] = 1;
        half->each[deal] = STUDEVAL_WHOLE_POT / 2;
    }
    for (size_t seat = 1; seat < seats; seat++) {
        for (size_t deal = 0; deal < deals; deal++) {
            const uint16_t score = half->scores[seat][deal], best = half->best[deal];
            half->ways[deal] = (uint16_t)((half->ways[deal] & -(score <= best)) + (score >= best));
            half->best[deal] = score > best ? score : best;
        }
    }
    for (uint16_t ways = 2; ways <= seats; ways++) { /* vectors cannot divide integers */
        const int less = STUDEVAL_WHOLE_POT / 2 / (ways - 1) - STUDEVAL_WHOLE_POT / 2 / ways;
        for (size_t deal = 0; deal < deals; deal++)
            half->each[deal] -= (uint16_t)(less & -(half->ways[deal] >= ways));
    }
}

/* Gives the whole pot to the high where there is no low, and to the low in a game with no high. */
static inline void studeval_split_pots(studeval_half *high, studeval_half *low, size_t deals,
                                       studeval_game game) {
    const uint16_t halves_per_low = studeval_games[game].plays_high ? 1 : 2;
    const int16_t worst_low = studeval_games[game].worst_low;
    for (size_t deal = 0; deal < deals; deal++) {
        const uint16_t halves = (int16_t)low->best[deal] >= worst_low ? halves_per_low : 0;
        low->each[deal] *= halves;
        high->each[deal] *= (uint16_t)(2 - halves);
    }
}

static inline uint16_t studeval_take(const studeval_half *half, size_t seat, size_t deal) {
    const uint16_t each = half->each[deal];
    return half->scores[seat][deal] == half->best[deal] ? each : 0;
}

/* Adds a seat's shares in `rings` rings. They are followed by at least a ring's worth of zeros. */
static inline void studeval_add_shares(studeval_ring_sums *sums, const uint16_t *shares,
                                       size_t padded, size_t rings, size_t deals_per_ring) {
    uint16_t scoops = 0, wins = 0;
    for (size_t deal = 0; deal < padded; deal++) {
        scoops += shares[deal] == STUDEVAL_WHOLE_POT;
        wins += shares[deal] != 0;
    }
    sums->scoops += scoops;
    sums->wins += wins;
    uint16_t in_ring[STUDEVAL_RING_DEALS];
    for (size_t deal = 0; deal < STUDEVAL_RING_DEALS; deal++)
        in_ring[deal] = deal < deals_per_ring ? UINT16_MAX : 0;
    for (; rings--; shares += deals_per_ring) {
        uint16_t sum = 0;
        for (size_t deal = 0; deal < STUDEVAL_RING_DEALS; deal++)
            sum += shares[deal] & in_ring[deal];
        sums->shares += sum;
        sums->squares += (uint32_t)sum * sum;
    }
}

void studeval_sample_plain(const studeval_plain_spot *spot, uint64_t random, uint64_t samples,
                           studeval_sums *sums) {
    const size_t seats = spot->seats;
    studeval_ring ring;
    studeval_ring_sums totals[STUDEVAL_SEATS] = {{0, 0, 0, 0}};
    studeval_half high, low;
    uint32_t both[STUDEVAL_SEATS][STUDEVAL_PASS_DEALS];
    uint16_t shares[STUDEVAL_PASS_DEALS + STUDEVAL_RING_DEALS];
    memset(both, 0, seats * sizeof *both);
    studeval_start_ring(&ring, spot, random);
    const uint64_t rings = ring.drawn ? (samples + ring.deals - 1) / ring.deals : 1;
    const size_t most = STUDEVAL_PASS_DEALS / ring.deals;
    for (uint64_t done = 0; done < rings; done += most) {
        const size_t now = rings - done < most ? (size_t)(rings - done) : most;
        const size_t deals = now * ring.deals;
        const size_t padded = (deals + STUDEVAL_VECTOR_DEALS - 1) & ~(STUDEVAL_VECTOR_DEALS - 1u);
        for (size_t first = 0; first < deals; first += ring.deals)
            studeval_deal_ring(&ring, both[0] + first, STUDEVAL_PASS_DEALS);
        for (size_t seat = 0; seat < seats; seat++)
            for (size_t deal = 0; deal < padded; deal++) {
                high.scores[seat][deal] = (uint16_t)both[seat][deal];
                low.scores[seat][deal] = (uint16_t)(both[seat][deal] >> 16);
            }
        studeval_find_winners(&high, seats, padded);
        studeval_find_winners(&low, seats, padded);
        studeval_split_pots(&high, &low, padded, spot->game);
        for (size_t seat = 0; seat < seats; seat++) {
            for (size_t deal = 0; deal < padded; deal++)
                shares[deal] = studeval_take(&high, seat, deal) + studeval_take(&low, seat, deal);
            memset(shares + deals, 0, STUDEVAL_RING_DEALS * sizeof *shares);
            studeval_add_shares(&totals[seat], shares, padded, now, ring.deals);
        }
    }
    const double each = (double)ring.deals, deals = (double)rings * each;
    const double pots = deals * STUDEVAL_WHOLE_POT;
    for (size_t seat = 0; seat < seats; seat++) {
        const studeval_ring_sums *total = &totals[seat];
        const double won = (double)total->shares;
        const studeval_subtotal by_ring = {
            deals, won, {each * deals, each * won, (double)total->squares}, 0, 0};
        sums[seat] =
            (studeval_sums){deals, won, (double)total->scoops, (double)total->wins,
                            ring.drawn ? studeval_variance(&by_ring, deals) * pots * pots : 0};
    }
}
