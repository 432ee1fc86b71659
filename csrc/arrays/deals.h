/* Checks one row of `studeval_deals`, and turns its cards into sets. */
#ifndef STUDEVAL_DEALS_H
#define STUDEVAL_DEALS_H

#include "arrays/arrays.h"
#include "cards.h"
#include "scoring/tables.h"

typedef struct {
    uint64_t cards[STUDEVAL_SEATS], community, seen; /* sets */
    size_t dead;                                     /* how many */
    uint8_t known[STUDEVAL_SEATS];                   /* how many */
    unsigned live;
} studeval_checked_deal;

/* The cards of a row that have been read so far. */
typedef struct {
    uint64_t seen;
    size_t count;
} studeval_row_cards;

/* Reads up to seven cards. Returns their set, and sets `known` to how many there are. */
STUDEVAL_INLINE uint64_t studeval_read_cards(studeval_row_cards *row, const int8_t *cards,
                                             size_t width, size_t *known) {
    uint64_t sum = 0;
    for (size_t i = 0; i < width; i++)
        sum += studeval_card_bits[(uint8_t)cards[i]];
    row->seen |= sum;
    row->count += *known = width - (size_t)(sum >> STUDEVAL_ABSENT_BIT);
    return sum & STUDEVAL_EVERY_CARD;
}

/* Returns a bit for each seat that is live. */
STUDEVAL_INLINE unsigned studeval_live_seats(const uint8_t *is_live, size_t seats) {
    unsigned live = 0;
    for (size_t seat = 0; seat < seats; seat++)
        live |= (unsigned)(is_live[seat] != 0) << seat;
    return live;
}

STUDEVAL_INLINE studeval_status studeval_read_deal(const studeval_deals *deals, size_t row,
                                                   studeval_checked_deal *deal) {
    const size_t seats = deals->seats, width = deals->width;
    const int8_t *cards = deals->cards + row * seats * width;
    studeval_row_cards read = {0, 0};
    size_t known;
    for (size_t seat = 0; seat < seats; seat++, cards += width) {
        /* A constant width lets the compiler unroll the usual case. */
        deal->cards[seat] = width == STUDEVAL_MOST_CARDS
                                ? studeval_read_cards(&read, cards, STUDEVAL_MOST_CARDS, &known)
                                : studeval_read_cards(&read, cards, width, &known);
        deal->known[seat] = (uint8_t)known;
    }
    deal->community =
        deals->community ? studeval_read_cards(&read, deals->community + row, 1, &known) : 0;
    deal->dead = 0;
    for (size_t i = 0; i < deals->dead_width; i++) {
        studeval_read_cards(&read, deals->dead + row * deals->dead_width + i, 1, &known);
        deal->dead += known;
    }
    deal->seen = read.seen & STUDEVAL_EVERY_CARD;
    deal->live =
        deals->live ? studeval_live_seats(deals->live + row * seats, seats) : (1u << seats) - 1;
    if (read.seen % (UINT64_C(1) << STUDEVAL_ABSENT_BIT) >> STUDEVAL_INVALID_BIT)
        return STUDEVAL_BAD_CARD;
    /* A repeated card leaves fewer bits than cards, whether it was added in or joined on. */
    if (studeval_count_bits(deal->seen) != read.count)
        return STUDEVAL_DUPLICATE_CARD;
    return deal->live ? STUDEVAL_OK : STUDEVAL_BAD_SEAT;
}

#endif
