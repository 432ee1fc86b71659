/* Resampling and equity for one seat, using only the cards that it can see. */
#include "arrays/arrays.h"
#include "table/play.h"

static inline int studeval_is_seat(const studeval_table *table, int64_t seat) {
    return 0 <= seat && seat < table->seats;
}

/* Deals from `deck` to each seat's `hidden` places. */
static void studeval_redeal(const studeval_table *table, studeval_play *play,
                            const unsigned *hidden, uint64_t deck, uint64_t seed) {
    uint8_t unseen[STUDEVAL_DECK];
    size_t size = 0, at = 0;
    for (; deck; deck &= deck - 1)
        unseen[size++] = (uint8_t)studeval_lowest_bit(deck);
    /* Uses a different stream from the deal, so that reusing the deal's seed reveals no cards. */
    uint64_t random = studeval_stream(seed, 1), fraction = 0;
    for (size_t seat = 0; seat < table->seats; seat++)
        for (unsigned left = hidden[seat]; left; left &= left - 1, at++) {
            fraction = at % STUDEVAL_DRAWS_PER_RANDOM ? fraction : studeval_random(&random);
            uint8_t *pick = unseen + at + studeval_place(&fraction, size - at);
            play->cards[seat][studeval_lowest_bit(left)] = *pick;
            *pick = unseen[at];
        }
}

studeval_status studeval_resample_with_known(const studeval_table *table, studeval_play *play,
                                             int64_t seat, uint64_t seed, const int8_t *known) {
    static const uint8_t down[STUDEVAL_DOWN_CARDS] = {0, 1, STUDEVAL_SEVENTH};
    if (!studeval_is_seat(table, seat))
        return STUDEVAL_BAD_SEAT;
    const size_t seats = table->seats;
    uint8_t cards[STUDEVAL_SEATS][STUDEVAL_MOST_CARDS];
    unsigned kept[STUDEVAL_SEATS], hidden[STUDEVAL_SEATS]; /* a bit for each of a seat's places */
    uint64_t deck = STUDEVAL_EVERY_CARD & ~studeval_community_set(play);
    memset(cards, STUDEVAL_EMPTY_PLACE, sizeof cards);
    for (unsigned other = 0; other < seats; other++) {
        kept[other] = studeval_places_seen(play, (unsigned)seat, other);
        for (unsigned left = kept[other]; left; left &= left - 1) {
            const unsigned nth = studeval_lowest_bit(left);
            deck ^= UINT64_C(1) << (cards[other][nth] = play->cards[other][nth]);
        }
    }
    for (size_t at = 0; known && at < seats * STUDEVAL_DOWN_CARDS; at++) {
        const size_t other = at / STUDEVAL_DOWN_CARDS, nth = down[at % STUDEVAL_DOWN_CARDS];
        if (known[at] == -1 || known[at] == cards[other][nth])
            continue;
        if (known[at] < 0 || known[at] >= STUDEVAL_DECK || kept[other] >> nth & 1)
            return STUDEVAL_BAD_CARD;
        if (!(deck >> known[at] & 1))
            return STUDEVAL_DUPLICATE_CARD;
        deck ^= UINT64_C(1) << (cards[other][nth] = (uint8_t)known[at]);
        kept[other] |= 1u << nth;
    }
    int to_spare = (int)studeval_count_bits(deck);
    for (size_t other = 0; other < seats; other++) {
        const unsigned dealt = (1u << play->dealt[other]) - 1;
        const unsigned wanted = play->street == 7 ? dealt : (1u << STUDEVAL_MOST_CARDS) - 1;
        hidden[other] = wanted & ~kept[other];
        to_spare -= (int)studeval_count_bits(hidden[other]);
    }
    /* With eight seats, the last places that are still to be dealt go without a card. */
    for (size_t place = STUDEVAL_PLACES; to_spare < 0 && place--;) {
        const size_t other = place % STUDEVAL_SEATS, nth = place / STUDEVAL_SEATS;
        if (nth >= play->dealt[other] && hidden[other] >> nth & 1)
            hidden[other] ^= 1u << nth, to_spare++;
    }
    if (to_spare < 0)
        return STUDEVAL_BAD_CARD;
    memcpy(play->cards, cards, seats * sizeof *cards);
    studeval_redeal(table, play, hidden, deck, seed);
    return STUDEVAL_OK;
}

studeval_status studeval_resample(const studeval_table *table, studeval_play *play, int64_t seat,
                                  uint64_t seed) {
    return studeval_resample_with_known(table, play, seat, seed, NULL);
}

studeval_status studeval_equity(const studeval_table *table, const studeval_play *play,
                                int64_t seat, int64_t samples, uint64_t seed, double *share) {
    if (!studeval_is_seat(table, seat))
        return STUDEVAL_BAD_SEAT;
    if (samples < 1 || samples > INT64_C(1000000000000) || (uint64_t)samples > SIZE_MAX)
        return STUDEVAL_BAD_SAMPLES;
    int8_t seen[STUDEVAL_SEATS * STUDEVAL_MOST_CARDS];
    uint8_t live[STUDEVAL_SEATS];
    studeval_sums sums[STUDEVAL_SEATS];
    const studeval_deals deals = {1,    table->seats, STUDEVAL_MOST_CARDS, 0,
                                  seen, live,         &play->community,    NULL};
    studeval_cards_seen(table, play, (unsigned)seat, seen);
    for (size_t other = 0; other < STUDEVAL_SEATS; other++)
        live[other] = play->live >> other & 1;
    if (live[seat])
        studeval_sample_rows(&deals, (studeval_game)table->house.game, table->burn_cards, seed,
                             &(int64_t){0}, 0, (size_t)samples, sums);
    *share = live[seat] ? sums[seat].shares / STUDEVAL_WHOLE_POT / sums[seat].deals : 0;
    return STUDEVAL_OK;
}
