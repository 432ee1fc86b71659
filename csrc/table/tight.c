/* The tight bot, for many views. This mirrors `tight_bot` in studeval/sim/bots.py, and the tests
 * check that the two agree. A set of ranks has a bit for each, with the deuce lowest. */
#include "table/play.h"
#include "table/rows.h"

enum { WEAK, FAIR, STRONG, MONSTER };
enum { RANKS = 13, SIX = 4, EIGHT = 6, TEN = 8, ACE = 12, STRAIGHT = 4 /* as a category */ };

/* The ranks that are held at least once, twice, three times and four times. */
typedef struct {
    uint64_t once, twice, thrice, quads;
} held;

static inline held with_card(held h, unsigned card) {
    const uint64_t rank = (uint64_t)(card < STUDEVAL_DECK) << studeval_rank_of(card);
    return (held){h.once | rank, h.twice | (h.once & rank), h.thrice | (h.twice & rank),
                  h.quads | (h.thrice & rank)};
}

/* Packs the ranks held four, three and two times into one number, where greater is better. */
static inline uint64_t matches(held h) {
    return (h.quads << RANKS | (h.thrice ^ h.quads)) << RANKS | (h.twice ^ h.thrice);
}

static uint64_t best_showing(const studeval_play *play) {
    uint64_t best = 0;
    for (unsigned left = play->live ^ 1u << play->actor; left; left &= left - 1) {
        held board = {0, 0, 0, 0};
        for (size_t nth = STUDEVAL_DOOR; nth < STUDEVAL_SEVENTH; nth++)
            board = with_card(board, play->cards[studeval_lowest_bit(left)][nth]);
        best = matches(board) > best ? matches(board) : best;
    }
    return best;
}

static int high_strength(const studeval_play *play, const uint8_t *cards, held own) {
    const unsigned count = play->street;
    studeval_hand hand = studeval_empty_hand();
    unsigned suits[STUDEVAL_SUITS] = {0}, suited = 0;
    for (unsigned nth = 0; nth < count; nth++) {
        const unsigned alike = ++suits[studeval_suit_of(cards[nth])];
        suited = alike > suited ? alike : suited;
        hand = studeval_add_card(hand, cards[nth]);
    }
    if (count >= 5 && studeval_category(studeval_score_hand(hand, STUDEVAL_STUD).high) >= STRAIGHT)
        return MONSTER;
    const int is_ahead = own.twice && matches(own) > best_showing(play);
    if (own.thrice || own.twice & (own.twice - 1)) /* two pair or better */
        return is_ahead ? STRONG : FAIR;
    if (is_ahead)
        return own.twice >> TEN && count < 6 ? STRONG : FAIR;
    return count < 7 && suited >= (count < 4 ? count : 4) ? FAIR : WEAK;
}

/* How many of the ranks are no higher than `top`, with the ace low. */
static inline unsigned up_to(uint64_t ranks, unsigned top) {
    return studeval_count_bits(ranks & ((2u << top) - 1 + (1u << ACE)));
}

static int low_strength(uint64_t ranks, unsigned count, int has_qualifier) {
    const unsigned low_ranks = up_to(ranks, EIGHT), enough = count < 5 ? count : 5;
    if (up_to(ranks, SIX) >= 5)
        return MONSTER;
    if (low_ranks >= enough)
        return STRONG;
    const int is_drawing = count < 7 && low_ranks >= (count <= 4 ? 3u : 4u);
    const int is_rough = !has_qualifier && up_to(ranks, TEN) >= enough;
    return is_drawing || is_rough ? FAIR : WEAK;
}

static int strength_of(const studeval_play *play, const studeval_game_row *game) {
    uint8_t cards[STUDEVAL_MOST_CARDS];
    held own = {0, 0, 0, 0};
    memcpy(cards, play->cards[play->actor], sizeof cards);
    if (play->community >= 0)
        cards[STUDEVAL_SEVENTH] = (uint8_t)play->community;
    for (size_t nth = 0; nth < play->street; nth++)
        own = with_card(own, cards[nth]);
    const int high = game->plays_high ? high_strength(play, cards, own) : WEAK;
    const int low = game->worst_low == STUDEVAL_HIGH_ONLY
                        ? WEAK
                        : low_strength(own.once, play->street, game->worst_low != STUDEVAL_ANY_LOW);
    return high > low ? high : low;
}

void studeval_tight_views(const studeval_view *views, size_t count, studeval_game game,
                          const int64_t *steps, int64_t *actions) {
    for (const studeval_view *view = views; view < views + count; view++) {
        const studeval_play *play = &view->play;
        const int strength = strength_of(play, &studeval_games[game]);
        int is_raised = 0;
        for (size_t seat = 0; seat < STUDEVAL_SEATS; seat++)
            is_raised |= play->put_in[seat] - play->matched > steps[play->street - 3];
        const int raises = strength >= (is_raised ? MONSTER : STRONG);
        if (raises && studeval_is_legal(play->legal, STUDEVAL_BET_RAISE))
            *actions++ = studeval_is_legal(play->legal, STUDEVAL_DOUBLE_BET) ? STUDEVAL_DOUBLE_BET
                                                                             : STUDEVAL_BET_RAISE;
        else if (strength == WEAK && play->to_call)
            *actions++ = STUDEVAL_FOLD;
        else
            *actions++ = studeval_is_legal(play->legal, STUDEVAL_CHECK_CALL) ? STUDEVAL_CHECK_CALL
                                                                             : STUDEVAL_BRING_IN;
    }
}
