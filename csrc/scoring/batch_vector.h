/* The vector kernel, written once over the `lanes` type and `v_` operations that batch_neon.c and
 * batch_avx2.c define. A lane is one byte and serves one row, so that each operation checks or
 * sums a card of STUDEVAL_LANES hands at once. Only the table lookups go a row at a time.
 */
#include <string.h>

enum { STUDEVAL_BLOCK = 512 };

/* Turns rows of cards into a vector of first cards, one of second cards, and so on. */
STUDEVAL_VECTOR void studeval_transpose(const uint8_t *cards, size_t count, lanes out[8]) {
    uint8_t interleave[16];
    lanes pairs[8], fours[8], eights[8];
    for (size_t i = 0; i < 16; i++)
        interleave[i] = (uint8_t)(i / 2 + i % 2 * count);
    for (size_t i = 0; i < 8; i++)
        pairs[i] = v_lookup(v_load_rows(cards + 2 * i * count, count), v_table(interleave));
    for (size_t i = 0; i < 4; i++)
        v_zip16(pairs[2 * i], pairs[2 * i + 1], &fours[i], &fours[i + 4]);
    for (size_t i = 0; i < 4; i++)
        v_zip32(fours[2 * i], fours[2 * i + 1], &eights[i + i / 2 * 2], &eights[i + i / 2 * 2 + 2]);
    for (size_t i = 0; i < 4; i++)
        v_zip64(eights[2 * i], eights[2 * i + 1], &out[2 * i], &out[2 * i + 1]);
}

/* Not zero where a card is beyond the deck or equal to another. */
STUDEVAL_VECTOR lanes studeval_faults(const lanes card[8], size_t count) {
    /* An equal pair compares as 255, so one running maximum catches both faults. */
    lanes worst = v_fill(0);
    for (size_t i = 0; i < count; i++) {
        lanes repeated = card[i];
        for (size_t earlier = 0; earlier < i; earlier++)
            repeated = v_or(repeated, v_equal(card[i], card[earlier]));
        worst = v_max(worst, repeated);
    }
    return v_excess(worst, v_fill(STUDEVAL_DECK - 1));
}

/* Adds three bits in every position: returns the ones and leaves the twos in `carry`. */
STUDEVAL_VECTOR lanes studeval_add_bits(lanes a, lanes b, lanes c, lanes *carry) {
    lanes differ = v_xor(a, b);
    *carry = v_select(differ, c, a);
    return v_xor(differ, c);
}

/* Not zero where five cards share a suit. Each suit is counted in a bit position of its own. */
STUDEVAL_VECTOR lanes studeval_five_suited(const lanes card[8], size_t count) {
    static const uint8_t suit_bits[16] = {1, 2, 4, 8};
    lanes suit[7], carry[3], fours;
    for (size_t i = 0; i < 7; i++)
        suit[i] = i < count ? v_lookup(v_table(suit_bits), v_and(card[i], v_fill(3))) : v_fill(0);
    lanes first = studeval_add_bits(suit[0], suit[1], suit[2], &carry[0]);
    lanes second = studeval_add_bits(suit[3], suit[4], suit[5], &carry[1]);
    lanes ones = studeval_add_bits(first, second, suit[6], &carry[2]);
    lanes twos = studeval_add_bits(carry[0], carry[1], carry[2], &fours);
    return v_and(fours, v_or(twos, ones));
}

STUDEVAL_VECTOR void studeval_sum_keys(const lanes card[8], size_t count, uint32_t *keys) {
    lanes sum[4], lower[2], upper[2], key[4];
    for (size_t byte = 0; byte < 4; byte++) {
        lanes table = v_table(studeval_key_bytes[byte]);
        sum[byte] = v_fill(0);
        for (size_t i = 0; i < count; i++)
            sum[byte] = v_add(sum[byte], v_lookup(table, v_rank(card[i])));
    }
    v_zip8(sum[0], sum[1], &lower[0], &lower[1]);
    v_zip8(sum[2], sum[3], &upper[0], &upper[1]);
    v_zip16(lower[0], upper[0], &key[0], &key[1]);
    v_zip16(lower[1], upper[1], &key[2], &key[3]);
    for (size_t i = 0; i < 4; i++)
        v_store_keys(keys + 4 * i, key[i]);
}

STUDEVAL_VECTOR void studeval_look_up(const uint32_t *keys, uint32_t *scores, size_t quarter) {
    for (size_t i = quarter * STUDEVAL_LANES / 4; i < (quarter + 1) * STUDEVAL_LANES / 4; i++)
        scores[i] = studeval_pattern(keys[i] * studeval_multiplier);
}

/* Scores a block by ranks alone and marks its flushes. Returns whether all its cards are good.
 *
 * Lookups run one step behind the keys and are spread between the vector stages, so that the
 * scalar and vector units work side by side. `scores` has room for that first, idle step. */
STUDEVAL_VECTOR int studeval_score_ranks(const uint8_t *cards, size_t count, uint32_t *scores,
                                         uint8_t *suited) {
    uint32_t keys[STUDEVAL_LANES + STUDEVAL_BLOCK];
    lanes faults = v_fill(0);
    memset(keys, 0, STUDEVAL_LANES * sizeof *keys);
    for (size_t at = 0; at < STUDEVAL_BLOCK; at += STUDEVAL_LANES) {
        lanes card[8];
        studeval_transpose(cards + at * count, count, card);
        studeval_look_up(keys + at, scores + at, 0);
        studeval_sum_keys(card, count, keys + at + STUDEVAL_LANES);
        studeval_look_up(keys + at, scores + at, 1);
        faults = v_or(faults, studeval_faults(card, count));
        studeval_look_up(keys + at, scores + at, 2);
        v_store(suited + at, studeval_five_suited(card, count));
        studeval_look_up(keys + at, scores + at, 3);
    }
    for (size_t quarter = 0; quarter < 4; quarter++)
        studeval_look_up(keys + STUDEVAL_BLOCK, scores + STUDEVAL_BLOCK, quarter);
    return !v_any(faults);
}

/* Three hands in a hundred are flushes: too many to mispredict, too few to score in lanes. */
STUDEVAL_VECTOR void studeval_score_flushes(const uint8_t *cards, size_t count,
                                            const uint8_t *suited, uint16_t *high) {
    for (size_t at = 0; at < STUDEVAL_BLOCK; at += 64)
        for (uint64_t rows = v_nonzero_bits(suited + at); rows; rows &= rows - 1) {
            size_t row = at + studeval_lowest_bit(rows);
            studeval_hand hand = studeval_empty_hand();
            for (size_t i = 0; i < count; i++)
                hand = studeval_add_card(hand, cards[row * count + i]);
            high[row] = studeval_flush(hand.suits);
        }
}

STUDEVAL_VECTOR size_t studeval_score_blocks(studeval_batch batch, size_t count) {
    size_t done = 0;
    /* The last load of a block reaches into the two rows after it. */
    for (; done + STUDEVAL_BLOCK + 2 <= batch.rows; done += STUDEVAL_BLOCK) {
        const uint8_t *cards = batch.cards + done * count;
        uint32_t scores[STUDEVAL_LANES + STUDEVAL_BLOCK];
        uint8_t suited[STUDEVAL_BLOCK];
        if (!studeval_score_ranks(cards, count, scores, suited))
            break;
        for (size_t row = 0; row < STUDEVAL_BLOCK; row++) {
            studeval_score score = studeval_halves(scores[STUDEVAL_LANES + row], batch.game);
            batch.high[done + row] = score.high;
            batch.low[done + row] = score.low;
        }
        if (batch.game != STUDEVAL_RAZZ)
            studeval_score_flushes(cards, count, suited, batch.high + done);
    }
    return done;
}

STUDEVAL_VECTOR size_t studeval_score_vectors(studeval_batch batch) {
    /* A constant count lets the compiler unroll every loop over a row's cards. */
    switch (batch.count) {
    case 5: return studeval_score_blocks(batch, 5);
    case 6: return studeval_score_blocks(batch, 6);
    default: return studeval_score_blocks(batch, 7);
    }
}
