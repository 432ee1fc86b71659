/* Resampling and equity for one seat, using only the cards that it can see. */
#include "equity/equity.h"
#include "table/play.h"

static inline int studeval_is_seat(const studeval_table *table, int64_t seat) {
    return 0 <= seat && seat < table->seats;
}

studeval_status studeval_resample(const studeval_table *table, studeval_play *play, int64_t seat,
                                  uint64_t seed) {
    if (!studeval_is_seat(table, seat))
        return STUDEVAL_BAD_SEAT;
    uint8_t *hidden[STUDEVAL_DECK], unseen[STUDEVAL_DECK];
    uint64_t deck = STUDEVAL_EVERY_CARD & ~studeval_community_set(play);
    size_t count = 0, deck_size = 0;
    for (unsigned other = 0; other < table->seats; other++) {
        const unsigned seen = studeval_places_seen(play, (unsigned)seat, other);
        for (unsigned left = seen; left; left &= left - 1)
            deck ^= UINT64_C(1) << play->cards[other][studeval_lowest_bit(left)];
        /* With eight seats, the last four have no seventh card set aside. Once seventh street is
         * dealt, a card that was set aside may have gone to another seat. */
        const unsigned set_aside =
            STUDEVAL_SEVENTH + (STUDEVAL_SEVENTH * table->seats + other < STUDEVAL_DECK);
        const unsigned needed = play->street == 7 ? play->dealt[other] : set_aside;
        for (unsigned left = ((1u << needed) - 1) & ~seen; left; left &= left - 1)
            hidden[count++] = &play->cards[other][studeval_lowest_bit(left)];
        for (unsigned nth = needed; nth < STUDEVAL_MOST_CARDS; nth++)
            play->cards[other][nth] = 0;
    }
    for (; deck; deck &= deck - 1)
        unseen[deck_size++] = (uint8_t)studeval_lowest_bit(deck);
    /* Uses a different stream from the deal, so that reusing the deal's seed reveals no cards. */
    uint64_t random = studeval_stream(seed, 1), fraction = 0;
    for (size_t at = 0; at < count; at++) {
        fraction = at % STUDEVAL_PLACES_A_NUMBER ? fraction : studeval_random(&random);
        uint8_t *pick = unseen + at + studeval_place(&fraction, deck_size - at);
        *hidden[at] = *pick;
        *pick = unseen[at];
    }
    return STUDEVAL_OK;
}

studeval_status studeval_equity(const studeval_table *table, const studeval_play *play,
                                int64_t seat, int64_t samples, uint64_t seed, double *share) {
    if (!studeval_is_seat(table, seat))
        return STUDEVAL_BAD_SEAT;
    if (samples < 1 || samples > INT64_C(1000000000000) || (uint64_t)samples > SIZE_MAX)
        return STUDEVAL_BAD_SAMPLES;
    int8_t seen[STUDEVAL_SEATS * STUDEVAL_MOST_CARDS];
    int64_t cards[STUDEVAL_SEATS * STUDEVAL_MOST_CARDS], community = play->community;
    uint8_t live[STUDEVAL_SEATS];
    studeval_sums sums[STUDEVAL_SEATS];
    const studeval_deals deals = {1,     table->seats, STUDEVAL_MOST_CARDS, 0,
                                  cards, live,         &community,          NULL};
    studeval_cards_seen(table, play, (unsigned)seat, seen);
    for (size_t i = 0; i < (size_t)table->seats * STUDEVAL_MOST_CARDS; i++)
        cards[i] = seen[i];
    for (size_t other = 0; other < STUDEVAL_SEATS; other++)
        live[other] = play->live >> other & 1;
    if (live[seat])
        studeval_sample_rows(&deals, (studeval_game)table->house.game, table->burn_cards, seed, 0,
                             0, (size_t)samples, sums);
    *share = live[seat] ? sums[seat].shares / STUDEVAL_WHOLE_POT / sums[seat].deals : 0;
    return STUDEVAL_OK;
}
