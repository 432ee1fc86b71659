/* Checks a set of rules, and packs them into a table. */
#include "scoring/checked.h"
#include "table/pay.h"

enum { STUDEVAL_DEEP_STACK = 50 }; /* big bets */

studeval_rules studeval_default_rules(void) {
    return (studeval_rules){.small_bet = 10,
                            .big_bet = 20,
                            .ante = 1,
                            .bring_in = 2,
                            .max_raises = 3,
                            .rake_denominator = 100,
                            .rake_cap = STUDEVAL_UNLIMITED,
                            .opener_tie = STUDEVAL_BY_POSITION};
}

static int studeval_are_stakes_sound(const studeval_rules *r) {
    const int64_t most = INT64_C(1) << 56; /* the sum of a few such amounts cannot overflow */
    return 1 <= r->bring_in && r->bring_in < r->small_bet && r->small_bet <= r->big_bet &&
           r->big_bet <= most && 0 <= r->ante && r->ante <= most &&
           r->max_raises >= STUDEVAL_UNLIMITED;
}

static int studeval_is_rake_sound(const studeval_rules *r) {
    return 0 <= r->rake_numerator && r->rake_numerator <= r->rake_denominator &&
           1 <= r->rake_denominator && r->rake_denominator <= INT64_C(1) << STUDEVAL_CHIP_BITS &&
           r->rake_cap >= STUDEVAL_UNLIMITED;
}

static int studeval_are_choices_sound(const studeval_rules *r) {
    return (unsigned)r->bring_in_tie <= STUDEVAL_BY_POSITION &&
           (unsigned)r->opener_tie <= STUDEVAL_BY_POSITION &&
           (unsigned)r->odd_chip <= STUDEVAL_BY_BEST_FIVE &&
           (unsigned)r->first_raise <= STUDEVAL_ON_TOP &&
           (unsigned)r->open_pair <= STUDEVAL_ANYONE &&
           (unsigned)r->short_all_in <= STUDEVAL_COMPLETE_BET &&
           (unsigned)(r->uncapped_heads_up | r->free_fold | r->burns) <= 1;
}

/* Returns fifty big bets, or more if a capped hand could cost more. It works in doubles, so that
 * large stakes cannot overflow. */
static int64_t studeval_default_stack(const studeval_rules *r, int seats) {
    const int64_t most = STUDEVAL_MOST_CHIPS / seats;
    double stack = STUDEVAL_DEEP_STACK * (double)(r->big_bet > r->ante ? r->big_bet : r->ante);
    const double steps = (double)(r->small_bet + (STUDEVAL_STREETS - 1) * r->big_bet);
    const double enough = (double)(r->ante + r->bring_in + 1) + ((double)r->max_raises + 1) * steps;
    stack = r->max_raises != STUDEVAL_UNLIMITED && enough > stack ? enough : stack;
    return stack < (double)most ? (int64_t)stack : most;
}

studeval_status studeval_make_table(studeval_table *table, const studeval_rules *r, int seats) {
    if (seats < 2 || seats > STUDEVAL_SEATS)
        return STUDEVAL_BAD_SEAT;
    if (studeval_check_game(r->game))
        return STUDEVAL_BAD_GAME;
    if (!studeval_are_stakes_sound(r) || !studeval_is_rake_sound(r) ||
        !studeval_are_choices_sound(r))
        return STUDEVAL_BAD_RULES;
    const int is_capped = r->max_raises != STUDEVAL_UNLIMITED && r->max_raises < INT64_MAX;
    const studeval_open_pair usual = (studeval_open_pair)studeval_games[r->game].open_pair;
    *table = (studeval_table){
        .house = {r->rake_numerator, r->rake_denominator,
                  r->rake_cap == STUDEVAL_UNLIMITED ? INT64_MAX : r->rake_cap, (uint8_t)r->game,
                  (uint8_t)r->odd_chip},
        .small_bet = r->small_bet,
        .big_bet = r->big_bet,
        .ante = r->ante,
        .bring_in = r->bring_in,
        .most_wagers = is_capped ? 1 + r->max_raises : INT64_MAX,
        .stack = studeval_default_stack(r, seats),
        .seats = (uint8_t)seats,
        .burn_cards = r->burns ? 2 : 0,
        .bring_in_tie = (uint8_t)r->bring_in_tie,
        .opener_tie = (uint8_t)r->opener_tie,
        .first_raise = (uint8_t)r->first_raise,
        .open_pair = (uint8_t)(r->open_pair == STUDEVAL_AS_THE_GAME ? usual : r->open_pair),
        .short_all_in = (uint8_t)r->short_all_in,
        .uncapped_heads_up = (uint8_t)r->uncapped_heads_up,
        .free_fold = (uint8_t)r->free_fold,
    };
    return STUDEVAL_OK;
}
