/* The vector kernel, written once over the `lanes` type and `v_` operations that batch_neon.c and
 * batch_avx2.c define. A lane is one byte and serves one row, so that each operation checks or
 * sums a card of STUDEVAL_LANES hands at once. Only the table lookups go a row at a time.
 */
#include <string.h>

enum { STUDEVAL_BLOCK = 512, STUDEVAL_AHEAD = 96 /* rows to prefetch by */ };

/* Turns rows of cards into a vector of first cards, one of second cards, and so on. */
STUDEVAL_VECTOR void studeval_transpose(const uint8_t *cards, size_t count, lanes out[8]) {
    uint8_t interleave[16];
    lanes pairs[8], fours[8], eights[8];
    for (size_t i = 0; i < 16; i++)
        interleave[i] = (uint8_t)(i / 2 + i % 2 * count);
    for (size_t i = 0; i < 7; i++)
        pairs[i] = v_lookup(v_load_rows(cards + 2 * i * count, count), v_table(interleave));
    /* The last load starts early, so that it ends where the rows do. */
    const lanes early = v_fill((uint8_t)(16 - 2 * count));
    pairs[7] =
        v_lookup(v_load_rows(cards + 16 * count - 16, count), v_add(v_table(interleave), early));
    for (size_t i = 0; i < 4; i++)
        v_zip16(pairs[2 * i], pairs[2 * i + 1], &fours[i], &fours[i + 4]);
    for (size_t i = 0; i < 4; i++)
        v_zip32(fours[2 * i], fours[2 * i + 1], &eights[i + i / 2 * 2], &eights[i + i / 2 * 2 + 2]);
    for (size_t i = 0; i < 4; i++)
        v_zip64(eights[2 * i], eights[2 * i + 1], &out[2 * i], &out[2 * i + 1]);
}

/* Returns a value beyond the deck in each lane that has an invalid or repeated card. */
STUDEVAL_VECTOR lanes studeval_faults(const lanes card[8], size_t count) {
    /* Two equal cards compare as 255, which is -1, so a repeat leaves `repeats` beyond the deck. To
     * save time, comparisons are added in pairs, as their difference. A pair of matches can then
     * cancel, but the second copy of a card matches only one earlier card, so that one always
     * counts. */
    lanes repeats = v_fill(0), worst = card[0];
    for (size_t i = 1; i < count; i++) {
        if (i % 2)
            repeats = v_add(repeats, v_equal(card[i], card[i - 1]));
        for (size_t earlier = 1; earlier < i; earlier += 2)
            repeats = v_add_either(repeats, v_equal(card[i], card[earlier - 1]),
                                   v_equal(card[i], card[earlier]));
        worst = v_max(worst, card[i]);
    }
    return v_max(worst, repeats);
}

/* Returns lanes with bit 3 or 7 set where five cards share a suit. Each suit is counted in four
 * bits, starting at three so that a fifth card sets the top bit. One lookup counts two cards. */
STUDEVAL_VECTOR lanes studeval_five_suited(const lanes card[8], size_t count) {
    lanes five = v_fill(0);
    for (unsigned first = 0; first < 4; first += 2) { /* a byte has room for two suits */
        uint8_t one[16], two[16];
        for (unsigned suit = 0; suit < 16; suit++)
            one[suit] = (uint8_t)((suit % 4 == first) + 16 * (suit % 4 == first + 1));
        for (unsigned suits = 0; suits < 16; suits++)
            two[suits] = (uint8_t)(one[suits % 4] + one[suits / 4]);
        for (unsigned suit = 0; suit < 16; suit++)
            one[suit] += 0x33;
        lanes counts =
            count % 2 ? v_lookup(v_table(one), v_and(card[count - 1], v_fill(3))) : v_fill(0x33);
        for (size_t i = 1; i < count; i += 2)
            counts = v_add(counts, v_lookup(v_table(two), v_suits(card[i - 1], card[i])));
        five = v_or(five, counts);
    }
    return five;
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
STUDEVAL_VECTOR int studeval_score_ranks(studeval_batch block, uint32_t *scores, uint8_t *suited) {
    const size_t count = block.count;
    uint32_t keys[STUDEVAL_LANES + STUDEVAL_BLOCK];
    lanes faults = v_fill(0);
    memset(keys, 0, STUDEVAL_LANES * sizeof *keys);
    for (size_t at = 0; at < block.rows; at += STUDEVAL_LANES) {
        lanes card[8];
        studeval_prefetch((const void *)((uintptr_t)block.cards + (at + STUDEVAL_AHEAD) * count),
                          STUDEVAL_LANES * count);
        STUDEVAL_PREFETCH(block.high + at);
        STUDEVAL_PREFETCH(block.low + at);
        studeval_transpose(block.cards + at * count, count, card);
        studeval_look_up(keys + at, scores + at, 0);
        studeval_sum_keys(card, count, keys + at + STUDEVAL_LANES);
        studeval_look_up(keys + at, scores + at, 1);
        faults = v_max(faults, studeval_faults(card, count));
        studeval_look_up(keys + at, scores + at, 2);
        v_store(suited + at, studeval_five_suited(card, count));
        studeval_look_up(keys + at, scores + at, 3);
    }
    for (size_t quarter = 0; quarter < 4; quarter++)
        studeval_look_up(keys + block.rows, scores + block.rows, quarter);
    return !v_any(v_excess(faults, v_fill(STUDEVAL_DECK - 1)));
}

/* As studeval_halves, but all in sixteen bits, so that the compiler does more rows at a time. */
STUDEVAL_VECTOR void studeval_split(const uint32_t *restrict scores, size_t rows,
                                    studeval_game game, uint16_t *restrict high,
                                    uint16_t *restrict low) {
    const uint16_t highs = studeval_games[game].plays_high ? UINT16_MAX : 0;
    const int16_t worst_low = studeval_games[game].worst_low;
    for (size_t row = 0; row < rows / STUDEVAL_LANES * STUDEVAL_LANES; row++) {
        int16_t halves[2]; /* both vector targets are little-endian */
        memcpy(&halves[0], (const char *)scores + 4 * row, 2);
        memcpy(&halves[1], (const char *)scores + 4 * row + 2, 2);
        high[row] = (uint16_t)halves[0] & highs;
        low[row] = halves[1] >= worst_low ? (uint16_t)halves[1] : 0;
    }
}

/* Scores the marked flushes. At three hands in a hundred, they are too common for a branch to
 * predict well, and too rare to be worth scoring in every lane. */
STUDEVAL_VECTOR void studeval_score_flushes(studeval_batch block, uint8_t *suited) {
    enum { USUAL = 4 }; /* few runs of 64 hands have more flushes */
    uint16_t rows[STUDEVAL_BLOCK + USUAL];
    size_t found = 0;
    memset(suited + block.rows, 0, 64);
    for (size_t at = 0; at < block.rows; at += 64) {
        /* A fixed number of iterations, some of them idle, costs less than a mispredicted
         * branch. */
        uint64_t bits = v_flush_bits(suited + at);
        do
            for (size_t i = 0; i < USUAL; i++, bits &= bits - 1) {
                rows[found] = (uint16_t)(at + studeval_lowest_bit(bits | UINT64_C(1) << 63));
                found += bits != 0;
            }
        while (bits);
    }
    for (size_t i = 0; i < found; i++) {
        studeval_hand hand = studeval_empty_hand();
        for (size_t card = 0; card < block.count; card++)
            hand = studeval_add_card(hand, block.cards[rows[i] * block.count + card]);
        block.high[rows[i]] = studeval_flush(hand.suits);
    }
}

STUDEVAL_VECTOR size_t studeval_score_blocks(studeval_batch batch, size_t count) {
    size_t done = 0;
    while (done < batch.rows && batch.rows >= STUDEVAL_LANES) {
        /* The last vector overlaps rows that were already scored, so that it is full. */
        const size_t first =
            done + STUDEVAL_LANES > batch.rows ? batch.rows - STUDEVAL_LANES : done;
        const size_t whole = (batch.rows - first) / STUDEVAL_LANES * STUDEVAL_LANES;
        const studeval_batch block = {batch.cards + first * count,
                                      whole < STUDEVAL_BLOCK ? whole : STUDEVAL_BLOCK,
                                      count,
                                      batch.game,
                                      batch.high + first,
                                      batch.low + first};
        uint32_t scores[STUDEVAL_LANES + STUDEVAL_BLOCK];
        uint8_t suited[STUDEVAL_BLOCK + 64];
        if (!studeval_score_ranks(block, scores, suited))
            break;
        studeval_split(scores + STUDEVAL_LANES, block.rows, batch.game, block.high, block.low);
        if (studeval_games[batch.game].plays_high)
            studeval_score_flushes(block, suited);
        done = first + block.rows;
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
