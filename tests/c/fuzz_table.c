/* libFuzzer's entry to the table: any rules, any stacks, and then any bytes as actions. */
#include <assert.h>

#include "options.h"

typedef struct {
    const uint8_t *next, *end;
} input;

static int byte(input *in) { return in->next < in->end ? *in->next++ : 0; }

/* Mostly small, and sometimes negative or as large as can be. */
static int64_t amount(input *in) {
    const int kind = byte(in);
    return kind < 200 ? kind - 1 : (int64_t)(((uint64_t)byte(in) << (kind - 200 + 1)) - 1);
}

/* Mostly one of so many values. */
static int choice(void *in, int count) {
    const int value = byte(in);
    return value < 255 ? value % count : count;
}

static studeval_rules read_rules(input *in) {
    studeval_rules rules;
    int64_t *const amounts[] = {&rules.small_bet,        &rules.big_bet,    &rules.ante,
                                &rules.bring_in,         &rules.max_raises, &rules.rake_numerator,
                                &rules.rake_denominator, &rules.rake_cap};
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
        *amounts[i] = amount(in);
    choose_options(&rules, choice, in);
    return rules;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input in = {data, data + size};
    const studeval_rules rules = read_rules(&in);
    studeval_table table;
    studeval_play hand;
    int64_t stacks[STUDEVAL_SEATS], after[STUDEVAL_SEATS], raked = 0;
    double share = 0;
    if (studeval_make_table(&table, &rules, 1 + choice(&in, 8)))
        return 0;
    for (size_t seat = 0; seat < table.seats; seat++)
        stacks[seat] = amount(&in);
    if (in.end - in.next >= table.seats * STUDEVAL_MOST_CARDS) /* the rest does as cards too */
        studeval_settle(&table, stacks, (const int8_t *)in.next, in.end[-1], (int8_t)in.end[-2],
                        after);
    if (studeval_deal_with_stacks(&table, &hand, (uint64_t)byte(&in), stacks))
        return 0;
    while (in.next < in.end) {
        const int deed = byte(&in), seat = deed % 10 - 1;
        if (deed < 230)
            studeval_act(&table, &hand, deed % 7 - 1);
        else if (deed < 250)
            studeval_resample(&table, &hand, seat, (uint64_t)deed);
        else
            studeval_equity(&table, &hand, byte(&in) % 10 - 1, seat, 1, &share);
        assert(0 <= share && share <= 1 && (hand.actor < 0) == !hand.legal && hand.to_call >= 0);
    }
    studeval_stacks(&table, &hand, after);
    for (size_t seat = 0; seat < table.seats; seat++) {
        assert(after[seat] >= 0 && (stacks[seat] || !after[seat]));
        raked += stacks[seat] - after[seat];
    }
    assert(hand.actor < 0 ? 0 <= raked && raked <= (rules.rake_numerator ? hand.pot : 0)
                          : raked == hand.pot);
    return 0;
}
