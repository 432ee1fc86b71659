/* studeval: scores and plays Seven Card Stud Hi/Lo and its relatives.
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
#define STUDEVAL_VERSION_NUMBER 500
#define STUDEVAL_VERSION "0.5.0"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STUDEVAL_DECK = 52,
    STUDEVAL_SEATS = 8,
    STUDEVAL_MOST_CARDS = 7,
    STUDEVAL_BEST_HIGH = 7462,
    STUDEVAL_BEST_LOW = 6175,
    STUDEVAL_WORST_EIGHT = 6120
};

/* Games. */

/* Who may bet double on an open pair. STUDEVAL_AS_THE_GAME means whoever the game's row says. */
typedef enum {
    STUDEVAL_AS_THE_GAME,
    STUDEVAL_NOBODY,
    STUDEVAL_HOLDER,
    STUDEVAL_ANYONE
} studeval_open_pair;

enum { STUDEVAL_ANY_LOW = 1, STUDEVAL_HIGH_ONLY = STUDEVAL_BEST_LOW + 1 }; /* as a `worst_low` */

/* All that differs between games. The C and the Python both read it from STUDEVAL_GAMES. */
typedef struct {
    char name[32];        /* in Python and on the command line */
    uint8_t plays_high;   /* if it is 0, any low must qualify */
    int16_t worst_low;    /* the worst score that qualifies */
    uint8_t opens_by_low; /* whether the highest card brings it in, and the best low board opens */
    uint8_t open_pair;    /* who may bet double, unless the rules say */
    char title[32];
    char phh[8], pokerstars[32], acr[16]; /* its code in each kind of history, or "" for none */
} studeval_game_row;

/* clang-format off */
#define STUDEVAL_GAMES(GAME) \
    GAME(STUDEVAL_STUD8,        "stud8",        1, STUDEVAL_WORST_EIGHT, 0, STUDEVAL_NOBODY, \
         "Stud Hi/Lo",          "F7S/8",        "7 Card Stud Hi/Lo",     "7 Stud H/L") \
    GAME(STUDEVAL_STUD,         "stud",         1, STUDEVAL_HIGH_ONLY,   0, STUDEVAL_ANYONE, \
         "Stud",                "F7S",          "7 Card Stud",           "7 Stud") \
    GAME(STUDEVAL_RAZZ,         "razz",         0, STUDEVAL_ANY_LOW,     1, STUDEVAL_NOBODY, \
         "Razz",                "FR",           "Razz",                  "Razz") \
    GAME(STUDEVAL_HILO_REGULAR, "hilo-regular", 1, STUDEVAL_ANY_LOW,     1, STUDEVAL_NOBODY, \
         "Stud Hi/Lo Regular",  "F7S/R",        "",                      "")
/* clang-format on */

#define STUDEVAL_CONSTANT_OF(constant, ...) constant,
#define STUDEVAL_ROW_OF(constant, ...) {__VA_ARGS__},
#define STUDEVAL_GAME_COUNT (sizeof studeval_games / sizeof *studeval_games)

typedef enum { STUDEVAL_GAMES(STUDEVAL_CONSTANT_OF) } studeval_game;

/* By game. It is static, so that a compiler can specialise code for a constant game. */
static const studeval_game_row studeval_games[] = {STUDEVAL_GAMES(STUDEVAL_ROW_OF)};

/* Results and kernels. */

typedef enum {
    STUDEVAL_OK,
    STUDEVAL_BAD_COUNT,
    STUDEVAL_BAD_CARD,
    STUDEVAL_DUPLICATE_CARD,
    STUDEVAL_BAD_GAME,
    STUDEVAL_BAD_KERNEL,
    STUDEVAL_ILLEGAL_ACTION,
    STUDEVAL_BAD_RULES,
    STUDEVAL_BAD_SEAT,
    STUDEVAL_BAD_CHIPS,
    STUDEVAL_BAD_SAMPLES,
    STUDEVAL_BAD_WEIGHTS,
    STUDEVAL_NO_HAND
} studeval_status;

typedef enum { STUDEVAL_FASTEST, STUDEVAL_PORTABLE, STUDEVAL_NEON, STUDEVAL_AVX2 } studeval_kernel;

typedef struct {
    uint16_t high, low;
} studeval_score;

/* Scoring. These calls check their cards. */

/* Scores five, six or seven cards. */
studeval_status studeval_evaluate(const uint8_t *cards, size_t count, studeval_game game,
                                  studeval_score *score);

/* Like studeval_evaluate, but without pointers, for callers in other languages. Card n is byte n of
 * `cards`, counting from the lowest. Returns high | low << 16, or the negated status on failure. */
int32_t studeval_evaluate_packed(uint64_t cards, size_t count, studeval_game game);

/* Like studeval_evaluate, but also writes the five cards that play for each half that scores, the
 * most significant first. */
studeval_status studeval_best_five(const uint8_t *cards, size_t count, studeval_game game,
                                   studeval_score *score, uint8_t high[5], uint8_t low[5]);

/* Ranks one to four up cards among boards of that size, from 1 for the worst. From fourth
 * street the greatest opens the betting. On failure, returns the status negated. */
int studeval_rank_board(const uint8_t *cards, size_t count, studeval_game game);

/* Scores `rows` consecutive hands of `count` cards each, and stops at the first invalid one. Sets
 * `*scored` to the number of hands scored, which on failure is the index of the invalid row. */
studeval_status studeval_evaluate_many(const uint8_t *cards, size_t rows, size_t count,
                                       studeval_game game, studeval_kernel kernel, uint16_t *high,
                                       uint16_t *low, size_t *scored);

/* The kernel that STUDEVAL_FASTEST stands for on this processor. */
studeval_kernel studeval_fastest_kernel(void);

/* Returns the kind of a high: 0 high card, 1 pair, 2 two pair, 3 trips, 4 straight, 5 flush, 6 full
 * house, 7 quads, 8 straight flush. Returns -1 for a number that is not from 1 to 7462. */
int studeval_category(uint16_t high);

const char *studeval_status_text(studeval_status status);

/* Rules. */

/* The stacks of one hand may total at most 2^53, so that a double holds any amount exactly. */
#define STUDEVAL_MOST_CHIPS (INT64_C(1) << 53)

enum { STUDEVAL_UNLIMITED = -1 };

/* How a tie is broken. STUDEVAL_BY_BEST_FIVE is only for the odd chip. */
typedef enum { STUDEVAL_BY_SUIT, STUDEVAL_BY_POSITION, STUDEVAL_BY_BEST_FIVE } studeval_tie;

typedef enum { STUDEVAL_COMPLETE, STUDEVAL_ON_TOP } studeval_first_raise;

/* How large an all-in must be to count as a full wager: Python's "half_bet" and "complete". */
typedef enum { STUDEVAL_HALF_BET, STUDEVAL_COMPLETE_BET } studeval_short_all_in;

/* The stakes and house rules. Each field means what it does in Python's Rules. Start from
 * studeval_default_rules(), and change the fields that differ. */
typedef struct {
    int64_t small_bet, big_bet, ante, bring_in; /* 2^56 at most */
    int64_t max_raises;                         /* or STUDEVAL_UNLIMITED */
    int64_t rake_numerator, rake_denominator;   /* 5 and 100 for 5%; 2^61 at most */
    int64_t rake_cap;                           /* or STUDEVAL_UNLIMITED */
    studeval_game game;
    studeval_tie bring_in_tie, opener_tie, odd_chip;
    studeval_first_raise first_raise;
    studeval_open_pair open_pair;
    studeval_short_all_in short_all_in;
    int uncapped_heads_up, free_fold, burns; /* 0 or 1 */
} studeval_rules;

/* The rules that decide how a pot is paid. */
typedef struct {
    int64_t rake_numerator, rake_denominator, rake_cap;
    uint8_t game, odd_chip;
} studeval_house;

/* Rules that have been checked, for a number of seats. Read it, but do not change it. */
typedef struct {
    studeval_house house;
    int64_t small_bet, big_bet, ante, bring_in;
    int64_t most_wagers; /* in a round that is capped */
    int64_t stack;       /* what each seat starts with if you give no stacks */
    uint8_t seats, burn_cards, bring_in_tie, opener_tie, first_raise, open_pair, short_all_in;
    uint8_t uncapped_heads_up, free_fold;
} studeval_table;

/* Stud Hi/Lo at limits of 10 and 20, with an ante of 1, a bring-in of 2 and three raises. */
studeval_rules studeval_default_rules(void);

/* Fills in a table for two to eight seats. On failure, the table is unchanged. */
studeval_status studeval_make_table(studeval_table *table, const studeval_rules *rules, int seats);

/* Playing. */

typedef enum {
    STUDEVAL_FOLD,
    STUDEVAL_CHECK_CALL,
    STUDEVAL_BET_RAISE,
    STUDEVAL_BRING_IN,
    STUDEVAL_DOUBLE_BET
} studeval_action;

enum { STUDEVAL_ACTIONS = 5, STUDEVAL_STREETS = 5 };

/* The current round of betting. A set of seats has one bit for each seat. */
typedef struct {
    int64_t top;         /* the amount to match on this street */
    int64_t level;       /* the last wager that counted as full */
    int64_t step;        /* the size of a bet or raise */
    int64_t wagers_left; /* how many more full wagers the cap allows */
    int64_t shortest;    /* the smallest starting stack that was more than the ante */
    uint8_t turns;       /* the seats in the hand that have chips */
    uint8_t to_act;      /* those of them that are still owed a turn */
    uint8_t acted;       /* the seats that have acted since the last full wager */
    uint8_t open_pairs;  /* the seats whose pair allows a double bet */
    uint8_t bring_in_due;
    uint8_t forced; /* the seat that must bring it in or bet */
} studeval_round;

/* One hand. Read it freely and copy it by assignment, but change it only through the calls below,
 * always with the table that dealt it. */
typedef struct {
    int8_t actor;     /* -1 once the hand is over */
    uint8_t legal;    /* a bit for each action */
    uint8_t live;     /* a bit for each seat that was dealt in and has not folded */
    uint8_t street;   /* 3 to 7 */
    int8_t community; /* -1 for none */
    uint8_t pairs;    /* a bit for each seat that shows a pair on fourth street */
    uint64_t key;     /* a hash of the betting so far: who did what, in order */
    int64_t pot, to_call;
    int64_t matched; /* what a live seat had in when the street began, unless it was all-in */
    studeval_round round;
    int64_t put_in[STUDEVAL_SEATS], starting_stacks[STUDEVAL_SEATS];
    uint8_t dealt[STUDEVAL_SEATS]; /* how many of its cards a seat has; the rest are to come */
    uint8_t cards[STUDEVAL_SEATS][STUDEVAL_MOST_CARDS];
} studeval_play;

/* Starts a hand. Consecutive seeds, such as a loop's counter, give unrelated deals. Every seat
 * starts with `table->stack`: fifty big bets, or more if a capped hand could cost more. */
void studeval_deal(const studeval_table *table, studeval_play *play, uint64_t seed);

/* The same from the caller's own shuffle. Card n of seat s is deck[n * seats + s], even if other
 * seats are empty or have folded.
 *
 * With eight seats, the deck ends before the seventh cards of seats 4 to 7. In seat order, each of
 * those that is still in takes the earliest card that was meant for a folded or empty seat and was
 * never dealt. If there is a community card, it is the earliest card of all that was never dealt.
 */
studeval_status studeval_deal_deck(const studeval_table *table, studeval_play *play,
                                   const uint8_t deck[STUDEVAL_DECK]);

/* These two take a stack for each of the table's seats. A seat with 0 chips is empty. The hand is
 * over at once if fewer than two seats have chips, or if the antes leave nobody to bet. On failure,
 * the hand is unchanged. */
studeval_status studeval_deal_with_stacks(const studeval_table *table, studeval_play *play,
                                          uint64_t seed, const int64_t *stacks);
studeval_status studeval_deal_deck_with_stacks(const studeval_table *table, studeval_play *play,
                                               const uint8_t deck[STUDEVAL_DECK],
                                               const int64_t *stacks);

/* Plays the actor's action, and deals the next street if that ends the round. An illegal action
 * returns STUDEVAL_ILLEGAL_ACTION and changes nothing. */
studeval_status studeval_act(const studeval_table *table, studeval_play *play, int64_t action);

/* Writes each seat's net chips to `payoffs`, or zeros if the hand is not over. */
void studeval_payoffs(const studeval_table *table, const studeval_play *play, int64_t *payoffs);

/* Writes each seat's remaining chips to `stacks`, including its winnings once the hand is over. */
void studeval_stacks(const studeval_table *table, const studeval_play *play, int64_t *stacks);

/* Returns a hand's betting key after `seat` takes `action`. A new hand's key is 0. */
uint64_t studeval_key_after(uint64_t key, int seat, int action);

/* Searching. A seat can see its own cards, all up cards, and every hand that reaches a showdown.
 * These results depend only on the seed and on what the seat can see. */

/* Redeals every card that the seat cannot see, including the cards to come. */
studeval_status studeval_resample(const studeval_table *table, studeval_play *play, int64_t seat,
                                  uint64_t seed);

enum { STUDEVAL_DOWN_CARDS = 3 };

/* The same, but deals the `known` cards. For each of the table's seats, those are its two hole
 * cards and its seventh card, with -1 for any card. A card that the seat can see may be given only
 * in its own place. On failure, the hand is unchanged. */
studeval_status studeval_resample_with_known(const studeval_table *table, studeval_play *play,
                                             int64_t seat, uint64_t seed, const int8_t *known);

/* Estimates the seat's share of one pot if nobody else folds, from at least `samples` random
 * deals. `samples` must be from 1 to 10^12. */
studeval_status studeval_equity(const studeval_table *table, const studeval_play *play,
                                int64_t seat, int64_t samples, uint64_t seed, double *share);

/* Computes the payouts of a hand that was played elsewhere. `put_in` and `payouts` have one element
 * for each of the table's seats, and `cards` has seven for each, padded with -1. `live` has a bit
 * for each seat that is still in, and `community` is a card or -1. A payout includes any uncalled
 * chips. */
studeval_status studeval_settle(const studeval_table *table, const int64_t *put_in,
                                const int8_t *cards, unsigned live, int community,
                                int64_t *payouts);

/* The same for any game whose hands you have scored. A bigger score wins, 0 is no hand, and `low`
 * may be NULL. It uses only the table's seats and rake, and odd chips go by position. If several
 * seats are in a pot and none has a hand, it returns STUDEVAL_NO_HAND. */
studeval_status studeval_settle_scores(const studeval_table *table, const int64_t *put_in,
                                       const uint16_t *high, const uint16_t *low, unsigned live,
                                       int64_t *payouts);

/* Range against range, for two seats on seventh street. */

enum { STUDEVAL_MOST_UNSEEN = 44, STUDEVAL_MOST_HOLDINGS = 13244 };

/* The largest weight. Any sum of weights then fits in a float. */
#define STUDEVAL_MOST_WEIGHT 1e30

typedef struct {
    uint16_t holding, strength;
    uint8_t places[3]; /* of its cards, among those that are unseen */
    uint8_t
        against_twin; /* 2 if it beats the other seat's holding of the same cards, 1 if it ties */
} studeval_ranked;

/* All the holdings of three down cards that are possible, given two boards and some dead cards. The
 * struct is about 460 KB, so do not put it on the stack. You may read `size` and `holdings`. Any
 * number of threads may share one. */
typedef struct {
    size_t size, unseen, halves;
    uint8_t holdings[STUDEVAL_MOST_HOLDINGS][3];          /* in dictionary order */
    studeval_ranked ranked[2][2][STUDEVAL_MOST_HOLDINGS]; /* by half and seat, the weakest first */
} studeval_matchup;

/* Fills in a matchup. `boards` is seat 0's four up cards and then seat 1's. At least six cards must
 * be left in the deck. On failure, the matchup is unchanged. */
studeval_status studeval_make_matchup(studeval_matchup *matchup, const uint8_t boards[8],
                                      const uint8_t *dead, size_t dead_count, studeval_game game);

/* Computes what each holding of `seat` wins: the sum of weight times share of the pot won, over the
 * other seat's holdings that have no card in common with it. `weights` and `out` have one element
 * for each holding, and must not overlap. On failure, `out` is unchanged. */
studeval_status studeval_shares(const studeval_matchup *matchup, int seat, const double *weights,
                                double *out);

/* Like studeval_shares, but sums only the weights. Divide a share by this to get an equity. */
studeval_status studeval_unblocked(const studeval_matchup *matchup, const double *weights,
                                   double *out);

/* The running sum, for enumeration loops. Unchecked: add each card once, and at most seven, and
 * pass one of the games. */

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

/* Splits high | low << 16 into a score, with 0 for a half that does not count in the game. */
static inline studeval_score studeval_halves(uint32_t both, studeval_game game) {
    uint16_t high = (uint16_t)both, low = (uint16_t)(both >> 16);
    /* Masks, since a branch on whether a low qualifies is often mispredicted. */
    studeval_score score = {(uint16_t)(high & -studeval_games[game].plays_high),
                            (uint16_t)(low & -(low >= studeval_games[game].worst_low))};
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
