#include <studeval.h>

int royal_flush() {
    studeval_hand hand = studeval_empty_hand();
    for (size_t card = 35; card < STUDEVAL_DECK; card += 4)
        hand = studeval_add_card(hand, card);
    return studeval_flush(hand.suits);
}
