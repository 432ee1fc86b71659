/* studeval: scores and plays Seven Card Stud Hi/Lo, Stud and Razz.
 *
 * card  rank * 4 + suit, ranks 23456789TJQKA, suits cdhs: 0 is 2c, 51 is As.
 * high  1..7462, a value for each class of five-card hand; 7462 is a royal flush.
 * low   1..6175 on the ace-to-five scale; 6175 is the wheel, and 6120..6175 are eight or better.
 *
 * Bigger wins in both halves. A half that the game does not play, and a low that does not
 * qualify, is 0. The tables are const and nothing else is shared: there is no set-up, and any
 * thread may call anything at any time.
 */
#ifndef STUDEVAL_H
#define STUDEVAL_H

#include <stddef.h>
#include <stdint.h>

/* The release that this header is from, as major * 10000 + minor * 100 + patch and as text. */
#define STUDEVAL_VERSION_NUMBER 200
#define STUDEVAL_VERSION "0.2.0"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STUDEVAL_DECK = 52,
    STUDEVAL_SEATS = 8,
    STUDEVAL_MOST_CARDS = 7,
    STUDEVAL_BEST_HIGH = 7462,
    STUDEVAL_WORST_EIGHT = 6120
};

typedef enum { STUDEVAL_STUD8, STUDEVAL_STUD, STUDEVAL_RAZZ } studeval_game;

typedef enum {
    STUDEVAL_OK,
    STUDEVAL_BAD_COUNT,
    STUDEVAL_BAD_CARD,
    STUDEVAL_DUPLICATE_CARD,
    STUDEVAL_BAD_GAME,
    STUDEVAL_BAD_KERNEL,
    STUDEVAL_ILLEGAL_ACTION
} studeval_status;

typedef enum { STUDEVAL_FASTEST, STUDEVAL_PORTABLE, STUDEVAL_NEON, STUDEVAL_AVX2 } studeval_kernel;

typedef struct {
    uint16_t high, low;
} studeval_score;

/* Checked calls. */

/* Scores five, six or seven cards. */
studeval_status studeval_evaluate(const uint8_t *cards, size_t count, studeval_game game,
                                  studeval_score *score);

/* The same in registers, for callers in other languages: card n is byte n of `cards`, from the
 * lowest. Returns high | low << 16, or the status negated. */
int32_t studeval_evaluate_packed(uint64_t cards, size_t count, studeval_game game);

/* As studeval_evaluate, and gives the five cards that play for each half that scores, the
 * most telling first. */
studeval_status studeval_best_five(const uint8_t *cards, size_t count, studeval_game game,
                                   studeval_score *score, uint8_t high[5], uint8_t low[5]);

/* Ranks one to four up cards among boards of that size, from 1 for the worst. From fourth
 * street the greatest opens the betting. On failure, returns the status negated. */
int studeval_rank_board(const uint8_t *cards, size_t count, studeval_game game);

/* Scores `rows` hands of `count` cards laid end to end, stopping at the first bad one.
 * `*scored` is how many were scored, and so the index of that bad row. */
studeval_status studeval_evaluate_many(const uint8_t *cards, size_t rows, size_t count,
                                       studeval_game game, studeval_kernel kernel, uint16_t *high,
                                       uint16_t *low, size_t *scored);

/* The kernel that STUDEVAL_FASTEST stands for on this processor. */
studeval_kernel studeval_fastest_kernel(void);

/* 0 high card, 1 pair, 2 two pair, 3 trips, 4 straight, 5 flush, 6 full house, 7 quads,
 * 8 straight flush. */
int studeval_category(uint16_t high);

const char *studeval_status_text(studeval_status status);

/* Playing, with stacks that cannot run out. */

typedef enum {
    STUDEVAL_FOLD,
    STUDEVAL_CHECK_CALL,
    STUDEVAL_BET_RAISE,
    STUDEVAL_BRING_IN,
    STUDEVAL_DOUBLE_BET
} studeval_action;

enum { STUDEVAL_ACTIONS = 5, STUDEVAL_STREETS = 5, STUDEVAL_MOST_TURNS = 4096 };

/* Which tied winner gets a chip that is left over. */
typedef enum { STUDEVAL_BY_SUIT, STUDEVAL_BY_POSITION, STUDEVAL_BY_BEST_FIVE } studeval_tie;

typedef struct {
    int64_t rake_numerator, rake_denominator, rake_cap;
    uint8_t game, odd_chip;
} studeval_house;

/* A point in a round of betting. */
typedef struct {
    int64_t top;                     /* the street total to match, which the last to act has in */
    uint16_t next[STUDEVAL_ACTIONS]; /* the turn that each action leads to */
    uint8_t legal;                   /* a bit for each action; none once the round is over */
} studeval_turn;

/* Some rules, for so many seats. In Python, BettingTable(rules, seats).c_source() writes one. */
typedef struct {
    studeval_house house;
    int64_t ante;
    uint8_t seats, burns, bring_in_by_suit, opener_by_suit, anyone_doubles;
    uint16_t first_turns[STUDEVAL_STREETS][STUDEVAL_SEATS + 1]; /* by street, and players in */
    studeval_turn turns[STUDEVAL_MOST_TURNS];
} studeval_table;

/* One hand. Read it freely and copy it by assignment, but change it only through the calls below,
 * always with the table that dealt it. */
typedef struct {
    int8_t actor;     /* -1 once the hand is over */
    uint8_t legal;    /* a bit for each action */
    uint8_t live;     /* a bit for each seat that has not folded */
    uint8_t street;   /* 3 to 7 */
    int8_t community; /* -1 for none */
    uint8_t pairs;    /* a bit for each seat that shows a pair on fourth street */
    uint16_t turn;
    uint64_t key; /* a hash of the betting so far: who did what, in order */
    int64_t pot, to_call;
    int64_t matched; /* what a live seat had in when the street began */
    int64_t put_in[STUDEVAL_SEATS];
    uint8_t dealt[STUDEVAL_SEATS]; /* how many of its cards a seat has; the rest are to come */
    uint8_t cards[STUDEVAL_SEATS][STUDEVAL_MOST_CARDS];
} studeval_play;

/* Starts a hand. Near seeds, such as a loop's counter, give unrelated deals. */
void studeval_deal(const studeval_table *table, studeval_play *play, uint64_t seed);

/* The same from the caller's own shuffle: card n of seat s is deck[n * seats + s]. */
studeval_status studeval_deal_deck(const studeval_table *table, studeval_play *play,
                                   const uint8_t deck[STUDEVAL_DECK]);

/* Plays the actor's action, and deals on. Any that is not legal changes nothing. */
studeval_status studeval_act(const studeval_table *table, studeval_play *play, int64_t action);

/* Gives the net chips of each of the table's seats, or zeros until the hand is over. */
void studeval_payoffs(const studeval_table *table, const studeval_play *play, int64_t *payoffs);

/* What a hand's key, which starts at 0, becomes when that seat takes that action. */
uint64_t studeval_key_after(uint64_t key, int seat, int action);

/* The running sum, for enumeration loops. Unchecked: add each card once, and at most seven. */

typedef struct {
    uint64_t key;   /* bits 0-15 count the suits, four bits each; bits 32-63 hash the ranks */
    uint64_t suits; /* sixteen bits a suit, one for each rank held */
} studeval_hand;

enum { STUDEVAL_FIVE_SUITED = 0x8888 };

extern const uint64_t studeval_keys[UINT8_MAX + 1], studeval_suits[UINT8_MAX + 1];
extern const int32_t studeval_rows[];
extern const uint32_t studeval_patterns[]; /* high | low << 16 */

/* The high of a hand that holds a flush. */
uint16_t studeval_flush(uint64_t suits);

static inline studeval_hand studeval_empty_hand(void) {
    /* Suit counts start at three, so that a fifth card sets their top bit. */
    studeval_hand hand = {0x3333, 0};
    return hand;
}

static inline studeval_hand studeval_add_card(studeval_hand hand, size_t card) {
    hand.key += studeval_keys[card];
    hand.suits += studeval_suits[card];
    return hand;
}

/* Ranks alone decide the low, and every high but a flush. Any hash is within the tables. */
static inline uint32_t studeval_pattern(uint32_t hash) {
    return studeval_patterns[(ptrdiff_t)studeval_rows[hash >> 19] + (ptrdiff_t)(hash >> 5)];
}

/* The halves that a game plays. */
static inline studeval_score studeval_halves(uint32_t both, studeval_game game) {
    uint16_t high = (uint16_t)both, low = (uint16_t)(both >> 16);
    int qualifies = low >= (game == STUDEVAL_RAZZ ? 1 : (int)STUDEVAL_WORST_EIGHT);
    /* Masks, since a branch on whether a low qualifies is often mispredicted. */
    studeval_score score = {(uint16_t)(high & -(game != STUDEVAL_RAZZ)),
                            (uint16_t)(low & -(game != STUDEVAL_STUD) & -qualifies)};
    return score;
}

static inline studeval_score studeval_score_hand(studeval_hand hand, studeval_game game) {
    uint32_t both = studeval_pattern((uint32_t)(hand.key >> 32));
    if (hand.key & STUDEVAL_FIVE_SUITED)
        both = (both & 0xFFFF0000) | studeval_flush(hand.suits);
    return studeval_halves(both, game);
}

#ifdef __cplusplus
}
#endif
#endif
