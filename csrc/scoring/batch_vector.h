/* The vector kernel, written once over the `lanes` type and `v_` operations that batch_neon.c and
 * batch_avx2.c define. A lane is one byte and serves one row, so each operation works on a card of
 * STUDEVAL_LANES hands at once.
 *
 * It sorts each hand. A repeated card is then beside its twin, a card outside the deck is last, and
 * the ranks give an index into one table of scores. Only reading that table, and scoring the
 * flushes, go a row at a time.
 */

enum { STUDEVAL_BLOCK = 512, STUDEVAL_AHEAD = 96 /* rows to prefetch by */ };

/* Turns rows of cards into a vector of first cards, one of second cards, and so on. */
STUDEVAL_VECTOR void studeval_transpose(const uint8_t *cards, size_t count, lanes card[8]) {
    /* fours[i] has cards 0-3 of four rows, and fours[i + 4] has cards 4-7. eights[2 * n] has cards
     * 2n and 2n + 1 of the first eight rows, and eights[2 * n + 1] has those of the other eight. */
    lanes fours[8], eights[8];
    STUDEVAL_UNROLL
    for (size_t i = 0; i < 4; i++)
        v_load_four_rows(cards + 4 * i * count, count, i == 3, &fours[i], &fours[i + 4]);
    STUDEVAL_UNROLL
    for (size_t i = 0; i < 4; i++)
        v_zip32(fours[2 * i], fours[2 * i + 1], &eights[i + i / 2 * 2], &eights[i + i / 2 * 2 + 2]);
    STUDEVAL_UNROLL
    for (size_t i = 0; i < 4; i++)
        v_zip64(eights[2 * i], eights[2 * i + 1], &card[2 * i], &card[2 * i + 1]);
}

/* Returns STUDEVAL_MARK_BITS bits for each lane, of which the lowest is set if it has a flush. Each
 * suit is counted in four bits, starting at three so that a fifth card sets the top bit. */
STUDEVAL_VECTOR uint64_t studeval_mark_flushes(const lanes card[8], size_t count) {
    lanes counts[2];
    STUDEVAL_UNROLL
    for (size_t half = 0; half < 2; half++) { /* a byte has room for two suits */
        const lanes one = v_table(studeval_one_suit[half]), two = v_table(studeval_two_suits[half]);
        counts[half] = count % 2 ? v_lookup(one, v_and(card[count - 1], v_fill(3))) : v_fill(0x33);
        STUDEVAL_UNROLL
        for (size_t i = 1; i < count; i += 2)
            counts[half] = v_add(counts[half], v_lookup(two, v_suits(card[i - 1], card[i])));
    }
    return v_mark_top_bits(v_or(counts[0], counts[1]));
}

/* A sorting network. It has the fewest steps possible for seven cards, and for five or six when the
 * steps beyond them are left out. */
STUDEVAL_VECTOR void studeval_sort(lanes card[8], size_t count) {
    static const uint8_t steps[16][2] = {{0, 1}, {2, 3}, {4, 5}, {0, 2}, {1, 3}, {4, 6},
                                         {1, 2}, {5, 6}, {0, 4}, {1, 5}, {2, 6}, {2, 4},
                                         {3, 5}, {1, 2}, {3, 4}, {5, 6}};
    STUDEVAL_UNROLL
    for (size_t step = 0; step < 16; step++) {
        const size_t lower = steps[step][0], higher = steps[step][1];
        if (higher < count) {
            const lanes least = v_min(card[lower], card[higher]);
            card[higher] = v_max(card[lower], card[higher]);
            card[lower] = least;
        }
    }
}

/* Returns each sorted hand's last card, or 255 if it has a repeat. */
STUDEVAL_VECTOR lanes studeval_worst_card(const lanes card[8], size_t count) {
    lanes worst = card[count - 1];
    STUDEVAL_UNROLL
    for (size_t i = 1; i < count; i++)
        worst = v_or(worst, v_equal(card[i - 1], card[i]));
    return worst;
}

/* Writes each sorted hand's index, which is within its table whatever the bytes are. */
STUDEVAL_VECTOR void studeval_index(const lanes card[8], size_t count, uint16_t *indexes) {
    lanes units = v_rank(card[0]), lines = v_fill(0), pages = v_fill(0);
    STUDEVAL_UNROLL
    for (size_t place = 1; place < count; place++) {
        const lanes rank = v_rank(card[place]);
        if (place < STUDEVAL_FIRST_IN_PAGES)
            units = v_add(units, v_lookup(v_table(studeval_units[place]), rank));
        if (place >= STUDEVAL_FIRST_IN_PAGES)
            pages = v_add(pages, v_lookup(v_table(studeval_pages[place]), rank));
        else if (place >= STUDEVAL_FIRST_IN_LINES)
            lines = v_add(lines, v_lookup(v_table(studeval_lines[place]), rank));
    }
    v_store_indexes(indexes, units, lines, pages);
}

/* One vector of rows that is ready to be scored. */
typedef struct {
    const uint8_t *cards;
    uint64_t flushes;
    uint16_t indexes[STUDEVAL_LANES];
} studeval_indexed;

/* Writes high | low << 16 for each row. */
STUDEVAL_VECTOR void studeval_look_up(const studeval_indexed *rows, size_t count, int plays_high,
                                      uint32_t *scores) {
    const uint32_t *table = count == 5   ? studeval_sorted_5
                            : count == 6 ? studeval_sorted_6
                                         : studeval_sorted_7;
    /* Without volatile, compilers move these through the vector unit, which is the busy one. */
    const volatile uint16_t *indexes = rows->indexes;
    volatile uint32_t *entries = scores;
    STUDEVAL_UNROLL
    for (size_t row = 0; row < STUDEVAL_LANES; row++)
        entries[row] = table[indexes[row]];
    if (!plays_high)
        return;
    /* Whether a vector has a flush cannot be predicted. So if it has none, its last row is tried
     * anyway, which changes nothing. */
    const uint64_t last_row = UINT64_C(1) << (STUDEVAL_LANES - 1) * STUDEVAL_MARK_BITS;
    uint64_t flushes = rows->flushes;
    do {
        const size_t row = studeval_lowest_bit(flushes | last_row) / STUDEVAL_MARK_BITS;
        uint64_t suits = 0;
        STUDEVAL_UNROLL
        for (size_t i = 0; i < count; i++)
            suits += studeval_suits[rows->cards[row * count + i]];
        const uint32_t with_flush = (scores[row] & 0xFFFF0000) | studeval_best_flush(suits);
        scores[row] = with_flush > scores[row] ? with_flush : scores[row];
    } while (flushes &= flushes - 1);
}

/* As studeval_halves, for half a vector of rows. */
STUDEVAL_VECTOR void studeval_split(const uint32_t *scores, int plays_high, int16_t worst_low,
                                    uint16_t *high, uint16_t *low) {
    lanes highs, lows;
    v_load_halves(scores, &highs, &lows);
    v_store(high, plays_high ? highs : v_fill(0));
    v_store(low, v_and(lows, v_at_least16(lows, worst_low)));
}

/* Scores a whole number of vectors. If any card is bad, it writes nothing and returns 0.
 *
 * Each vector is looked up while the next is sorted, so that the scalar and vector units work side
 * by side. So the scores come one vector late, and `scores` starts with one that is not used. */
STUDEVAL_VECTOR int studeval_score_block(studeval_batch block, size_t count, int plays_high) {
    uint32_t scores[STUDEVAL_LANES + STUDEVAL_BLOCK];
    studeval_indexed previous = {block.cards, 0, {0}};
    lanes worst = v_fill(0);
    for (size_t row = 0; row < block.rows; row += STUDEVAL_LANES) {
        const uint8_t *cards = block.cards + row * count;
        lanes card[8];
        studeval_prefetch((const void *)((uintptr_t)cards + STUDEVAL_AHEAD * count),
                          STUDEVAL_LANES * count);
        STUDEVAL_PREFETCH(block.high + row);
        STUDEVAL_PREFETCH(block.low + row);
        studeval_transpose(cards, count, card);
        const uint64_t flushes = plays_high ? studeval_mark_flushes(card, count) : 0;
        studeval_sort(card, count);
        studeval_look_up(&previous, count, plays_high, scores + row);
        previous.cards = cards, previous.flushes = flushes;
        studeval_index(card, count, previous.indexes);
        worst = v_max(worst, studeval_worst_card(card, count));
    }
    studeval_look_up(&previous, count, plays_high, scores + block.rows);
    if (v_any_above(worst, STUDEVAL_DECK - 1))
        return 0;
    const int16_t worst_low = studeval_games[block.game].worst_low;
    for (size_t row = 0; row < block.rows; row += STUDEVAL_LANES) {
        STUDEVAL_UNROLL
        for (size_t at = 0; at < STUDEVAL_LANES; at += STUDEVAL_LANES / 2)
            studeval_split(scores + STUDEVAL_LANES + row + at, plays_high, worst_low,
                           block.high + row + at, block.low + row + at);
    }
    return 1;
}

/* Constant arguments let the compiler unroll the loops over cards, and leave out idle work. */
STUDEVAL_VECTOR int studeval_score_by_count(studeval_batch block, int plays_high) {
    switch (block.count) {
    case 5: return studeval_score_block(block, 5, plays_high);
    case 6: return studeval_score_block(block, 6, plays_high);
    default: return studeval_score_block(block, 7, plays_high);
    }
}

STUDEVAL_VECTOR size_t studeval_score_vectors(studeval_batch batch) {
    size_t done = 0;
    while (done < batch.rows && batch.rows >= STUDEVAL_LANES) {
        /* The last vector overlaps rows that were already scored, so that it is full. */
        const size_t first =
            done + STUDEVAL_LANES > batch.rows ? batch.rows - STUDEVAL_LANES : done;
        const size_t whole = (batch.rows - first) / STUDEVAL_LANES * STUDEVAL_LANES;
        const studeval_batch block = {batch.cards + first * batch.count,
                                      whole < STUDEVAL_BLOCK ? whole : STUDEVAL_BLOCK,
                                      batch.count,
                                      batch.game,
                                      batch.high + first,
                                      batch.low + first};
        const int is_good = studeval_games[batch.game].plays_high
                                ? studeval_score_by_count(block, 1)
                                : studeval_score_by_count(block, 0);
        if (!is_good)
            break;
        done = first + block.rows;
    }
    return done;
}
