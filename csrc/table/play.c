/* Deals and plays one hand. Dealing and choosing the opener mirror deck.py and boards.py in
 * studeval/table, and the tests check that they agree under every option. */
#include "table/play.h"

void studeval_shuffle(uint64_t seed, size_t count, uint8_t order[STUDEVAL_DECK]) {
    uint64_t random = studeval_stream(seed, 0);
    for (size_t card = 0; card < STUDEVAL_DECK; card++)
        order[card] = (uint8_t)card;
    for (size_t first = 0; first < count; first += STUDEVAL_DRAWS_PER_RANDOM) {
        uint64_t fraction = studeval_random(&random);
        for (size_t at = first; at < first + STUDEVAL_DRAWS_PER_RANDOM; at++) {
            uint8_t *pick = order + at + studeval_place(&fraction, STUDEVAL_DECK - at),
                    card = *pick;
            *pick = order[at];
            order[at] = card;
        }
    }
}

static inline unsigned studeval_bring_in_rank(const studeval_table *table, studeval_game game,
                                              unsigned door) {
    const unsigned rank = studeval_door_rank(door, game);
    return table->bring_in_tie == STUDEVAL_BY_SUIT ? rank : studeval_rank_of(rank);
}

STUDEVAL_INLINE unsigned studeval_board_rank(const studeval_table *table, studeval_game game,
                                             const uint8_t *board, size_t count) {
    uint64_t key = 0;
    unsigned top = 0;
    for (size_t i = 0; i < count; i++)
        key += studeval_keys[board[i]];
    for (size_t i = 0; table->opener_tie == STUDEVAL_BY_SUIT && i < count; i++) {
        unsigned card = studeval_games[game].opens_by_low ? studeval_ace_low(board[i]) : board[i];
        top = card > top ? card : top;
    }
    return studeval_board_score(key, game) * STUDEVAL_SUITS + studeval_suit_of(top);
}

/* Finds the opener when each live seat has `count` up cards. Any remaining tie goes to the lowest
 * seat. */
STUDEVAL_INLINE void studeval_open(const studeval_table *table, studeval_play *play, size_t count) {
    const studeval_game game = (studeval_game)table->house.game;
    unsigned best = 0, pairs = 0;
    for (unsigned left = play->live; left; left &= left - 1) {
        unsigned seat = studeval_lowest_bit(left);
        const uint8_t *board = play->cards[seat] + STUDEVAL_DOOR;
        unsigned rank = count == 1 ? studeval_bring_in_rank(table, game, board[0])
                                   : studeval_board_rank(table, game, board, count);
        rank = rank * STUDEVAL_SEATS + (STUDEVAL_SEATS - 1 - seat);
        best = rank > best ? rank : best;
        if (count == 2)
            pairs |= (unsigned)(studeval_rank_of(board[0]) == studeval_rank_of(board[1])) << seat;
        play->dealt[seat] = (uint8_t)(play->street - (play->community >= 0));
    }
    play->pairs = (uint8_t)pairs;
    studeval_start_round(table, play, STUDEVAL_DOOR + (unsigned)count,
                         STUDEVAL_SEATS - 1 - best % STUDEVAL_SEATS);
}

/* Finds the undealt card that is best spared: one that no `waiting` seat is due, or else the one
 * due latest. Among equals, it is the earliest in the deck that is not fixed. */
static uint8_t *studeval_spare(studeval_play *play, unsigned waiting, uint64_t fixed) {
    uint8_t *spare = NULL;
    for (size_t place = 0, best = 0; place < STUDEVAL_PLACES; place++) {
        const size_t seat = place % STUDEVAL_SEATS, nth = place / STUDEVAL_SEATS;
        uint8_t *const card = &play->cards[seat][nth];
        if (nth < play->dealt[seat] || *card == STUDEVAL_EMPTY_PLACE)
            continue;
        const size_t due = waiting >> seat & 1 ? nth : STUDEVAL_MOST_CARDS;
        const size_t merit = 2 * due + (fixed >> *card & 1 ? 1 : 2);
        if (merit > best)
            spare = card, best = merit;
    }
    return spare;
}

/* Deals the hand's street at a table of eight. A seat that has no card set aside takes a spare. If
 * too few are left for seventh street, all share a community card. */
static void studeval_deal_to_eight(const studeval_table *table, studeval_play *play,
                                   uint64_t fixed) {
    size_t undealt = STUDEVAL_DECK;
    for (size_t seat = 0; seat < STUDEVAL_SEATS; seat++)
        undealt -= play->dealt[seat];
    if (play->street == 7 && undealt < studeval_count_bits(play->live) + table->burn_cards) {
        play->community = (int8_t)*studeval_spare(play, 0, fixed);
        return;
    }
    for (unsigned left = play->live; left; left &= left - 1)
        for (size_t seat = studeval_lowest_bit(left); play->dealt[seat] < play->street;) {
            uint8_t *const due = &play->cards[seat][play->dealt[seat]];
            if (*due == STUDEVAL_EMPTY_PLACE) {
                uint8_t *const spare = studeval_spare(play, play->live, fixed);
                *due = *spare;
                *spare = STUDEVAL_EMPTY_PLACE;
            }
            play->dealt[seat]++;
        }
}

static inline void studeval_next_street(const studeval_table *table, studeval_play *play,
                                        uint64_t fixed) {
    play->street++;
    if (table->seats == STUDEVAL_SEATS)
        studeval_deal_to_eight(table, play, fixed);
}

/* Ends the betting. If an all-in ended it early, the rest of the cards are dealt. */
static void studeval_end_hand(const studeval_table *table, studeval_play *play, uint64_t fixed) {
    play->actor = -1;
    play->legal = 0;
    play->to_call = 0;
    if (play->street == 7 || studeval_is_alone(play->live))
        return;
    play->matched += play->round.top;
    play->pairs = 0;
    while (play->street < 7)
        studeval_next_street(table, play, fixed);
    for (unsigned left = play->live; left; left &= left - 1)
        play->dealt[studeval_lowest_bit(left)] = STUDEVAL_MOST_CARDS - (play->community >= 0);
}

void studeval_end_round(const studeval_table *table, studeval_play *play, uint64_t fixed) {
    if (play->street == 7 || studeval_is_alone(play->round.turns)) {
        studeval_end_hand(table, play, fixed);
        return;
    }
    play->matched += play->round.top;
    studeval_next_street(table, play, fixed);
    /* A constant count lets the compiler unroll the sum of a board. */
    switch (play->street) {
    case 4: studeval_open(table, play, 2); break;
    case 5: studeval_open(table, play, 3); break;
    default: studeval_open(table, play, 4);
    }
}

int studeval_are_stacks_sound(const studeval_table *table, const int64_t *stacks) {
    uint64_t total = 0, every_bit = 0;
    for (size_t seat = 0; seat < table->seats; seat++) {
        total += (uint64_t)stacks[seat];
        every_bit |= (uint64_t)stacks[seat];
    }
    return every_bit < 2 * (uint64_t)STUDEVAL_MOST_CHIPS && total <= STUDEVAL_MOST_CHIPS;
}

void studeval_start(const studeval_table *table, studeval_play *play, const uint8_t *places,
                    const int64_t *stacks, uint64_t fixed) {
    const size_t seats = table->seats;
    int64_t starting[STUDEVAL_SEATS], pot = 0, shortest = INT64_MAX;
    unsigned live = 0, turns = 0;
    for (size_t seat = 0; seat < seats; seat++)
        starting[seat] = stacks ? stacks[seat] : table->stack;
    memset(play, 0, sizeof *play);
    for (size_t seat = 0; seat < seats; seat++) {
        play->starting_stacks[seat] = starting[seat];
        pot += play->put_in[seat] = studeval_lesser(table->ante, starting[seat]);
        shortest =
            starting[seat] > table->ante ? studeval_lesser(shortest, starting[seat]) : shortest;
        live |= (unsigned)(starting[seat] > 0) << seat;
        turns |= (unsigned)(starting[seat] > table->ante) << seat;
        for (size_t nth = 0; nth < STUDEVAL_MOST_CARDS; nth++)
            play->cards[seat][nth] = places[nth * seats + seat];
    }
    play->pot = pot;
    play->live = (uint8_t)live;
    play->round.turns = (uint8_t)turns;
    play->round.shortest = shortest;
    play->matched = table->ante;
    play->community = -1;
    play->street = 3;
    if (studeval_is_alone(play->live)) { /* nobody to play against, so no ante is posted */
        memset(play->put_in, 0, sizeof play->put_in);
        play->pot = 0;
    } else if (seats == STUDEVAL_SEATS) {
        studeval_deal_to_eight(table, play, fixed);
    }
    if (studeval_is_alone(play->round.turns))
        studeval_end_hand(table, play, fixed);
    else
        studeval_open(table, play, 1);
}

studeval_status studeval_deal_with_stacks(const studeval_table *table, studeval_play *play,
                                          uint64_t seed, const int64_t *stacks) {
    uint8_t order[STUDEVAL_PLACES];
    memset(order, STUDEVAL_EMPTY_PLACE, sizeof order);
    if (stacks && !studeval_are_stacks_sound(table, stacks))
        return STUDEVAL_BAD_CHIPS;
    studeval_shuffle(seed, studeval_cards_needed(table), order);
    studeval_start(table, play, order, stacks, 0);
    return STUDEVAL_OK;
}

studeval_status studeval_deal_deck_with_stacks(const studeval_table *table, studeval_play *play,
                                               const uint8_t deck[STUDEVAL_DECK],
                                               const int64_t *stacks) {
    uint8_t order[STUDEVAL_PLACES];
    memset(order, STUDEVAL_EMPTY_PLACE, sizeof order);
    uint64_t seen = 0;
    if (stacks && !studeval_are_stacks_sound(table, stacks))
        return STUDEVAL_BAD_CHIPS;
    memcpy(order, deck, STUDEVAL_DECK);
    for (size_t place = 0; place < STUDEVAL_DECK; place++) {
        if (order[place] >= STUDEVAL_DECK)
            return STUDEVAL_BAD_CARD;
        seen |= UINT64_C(1) << order[place];
    }
    if (seen != STUDEVAL_EVERY_CARD)
        return STUDEVAL_DUPLICATE_CARD;
    studeval_start(table, play, order, stacks, 0);
    return STUDEVAL_OK;
}

void studeval_deal(const studeval_table *table, studeval_play *play, uint64_t seed) {
    studeval_deal_with_stacks(table, play, seed, NULL);
}

studeval_status studeval_deal_deck(const studeval_table *table, studeval_play *play,
                                   const uint8_t deck[STUDEVAL_DECK]) {
    return studeval_deal_deck_with_stacks(table, play, deck, NULL);
}

studeval_status studeval_act(const studeval_table *table, studeval_play *play, int64_t action) {
    if (!studeval_is_legal(play->legal, action))
        return STUDEVAL_ILLEGAL_ACTION;
    play->key =
        studeval_key_with(play->key, studeval_move((unsigned)play->actor, (unsigned)action));
    if (!studeval_round_act(table, play, (unsigned)action))
        studeval_end_round(table, play, 0);
    return STUDEVAL_OK;
}

void studeval_payoffs(const studeval_table *table, const studeval_play *play, int64_t *payoffs) {
    if (play->actor >= 0 || !play->live) {
        memset(payoffs, 0, table->seats * sizeof *payoffs);
        return;
    }
    uint64_t cards[STUDEVAL_SEATS] = {0};
    uint16_t high[STUDEVAL_SEATS] = {0}, low[STUDEVAL_SEATS] = {0};
    const studeval_showdown showdown = {
        &table->house, table->seats, play->live, high, low, cards, studeval_community_set(play)};
    const unsigned shown = studeval_is_alone(play->live) ? 0 : play->live;
    for (unsigned left = shown; left; left &= left - 1) {
        unsigned seat = studeval_lowest_bit(left);
        for (size_t nth = 0; nth < STUDEVAL_SEVENTH; nth++)
            cards[seat] |= UINT64_C(1) << play->cards[seat][nth];
        if (play->community < 0)
            cards[seat] |= UINT64_C(1) << play->cards[seat][STUDEVAL_SEVENTH];
    }
    studeval_score_seats(&showdown, shown, high, low);
    studeval_pay(&showdown, play->put_in, payoffs);
    for (size_t seat = 0; seat < table->seats; seat++)
        payoffs[seat] -= play->put_in[seat];
}

void studeval_stacks(const studeval_table *table, const studeval_play *play, int64_t *stacks) {
    studeval_payoffs(table, play, stacks);
    for (size_t seat = 0; seat < table->seats; seat++)
        stacks[seat] += play->starting_stacks[seat] - (play->actor < 0 ? 0 : play->put_in[seat]);
}

uint64_t studeval_key_after(uint64_t key, int seat, int action) {
    return studeval_key_with(key, studeval_move((unsigned)seat, (unsigned)action));
}
