/* The vector kernel's operations in AVX2. Its shuffles stay within 128-bit halves, so the lower
 * half serves sixteen rows and the upper half the next sixteen. */
#include "scoring/batch.h"

#ifdef STUDEVAL_HAS_AVX2
#include <immintrin.h>

#define STUDEVAL_VECTOR STUDEVAL_TARGET("avx2") STUDEVAL_INLINE
enum { STUDEVAL_LANES = 32, STUDEVAL_MARK_BITS = 1 };
typedef __m256i lanes;

#define v_fill _mm256_set1_epi8
#define v_half(bytes) _mm_loadu_si128((const __m128i *)(bytes))
#define v_halves(a, b) _mm256_inserti128_si256(_mm256_castsi128_si256(v_half(a)), v_half(b), 1)
#define v_table(bytes) _mm256_broadcastsi128_si256(v_half(bytes))
#define v_store(out, bytes) _mm256_storeu_si256((lanes *)(out), bytes)
#define v_lookup _mm256_shuffle_epi8
#define v_add _mm256_add_epi8
#define v_and _mm256_and_si256
#define v_or _mm256_or_si256
#define v_min _mm256_min_epu8
#define v_max _mm256_max_epu8
#define v_equal _mm256_cmpeq_epi8
#define v_at_least16(numbers, least) _mm256_cmpgt_epi16(numbers, _mm256_set1_epi16((least) - 1))
#define v_any_above(bytes, most) _mm256_movemask_epi8(_mm256_adds_epu8(bytes, v_fill(127 - (most))))
#define v_rank(cards) v_and(_mm256_srli_epi16(cards, 2), v_fill(63))
#define v_suits(a, b) v_or(v_and(a, v_fill(3)), _mm256_slli_epi16(v_and(b, v_fill(3)), 2))

#define STUDEVAL_ZIP(bits)                                                                         \
    STUDEVAL_VECTOR void v_zip##bits(lanes a, lanes b, lanes *first, lanes *second) {              \
        *first = _mm256_unpacklo_epi##bits(a, b);                                                  \
        *second = _mm256_unpackhi_epi##bits(a, b);                                                 \
    }
STUDEVAL_ZIP(8)
STUDEVAL_ZIP(16)
STUDEVAL_ZIP(32)
STUDEVAL_ZIP(64)

/* Loads two rows into each half and interleaves them. The load starts `early` bytes before. */
STUDEVAL_VECTOR lanes v_load_two_rows(const uint8_t *cards, size_t count, size_t early) {
    static const uint8_t place[16] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7};
    const lanes starts = _mm256_set1_epi16((short)(early | (early + count) << 8));
    const lanes rows = v_halves(cards - early, cards - early + 16 * count);
    return v_lookup(rows, v_add(v_table(place), starts));
}

/* Loads four rows, and lists their first cards, then their second cards, and so on. The last load
 * starts early, so that it ends where the rows do. */
STUDEVAL_VECTOR void v_load_four_rows(const uint8_t *cards, size_t count, int is_last,
                                      lanes *first_four, lanes *rest) {
    v_zip16(v_load_two_rows(cards, count, 0),
            v_load_two_rows(cards + 2 * count, count, is_last ? 16 - 2 * count : 0), first_four,
            rest);
}

/* Stores units + 32 * lines + 256 * pages for each lane. */
STUDEVAL_VECTOR void v_store_indexes(uint16_t *out, lanes units, lanes lines, lanes pages) {
    lanes ends[2], middles[2];
    v_zip8(units, pages, &ends[0], &ends[1]);
    v_zip8(lines, v_fill(0), &middles[0], &middles[1]);
    STUDEVAL_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const lanes line = _mm256_set1_epi16(STUDEVAL_LINE);
        const lanes sum = _mm256_add_epi16(ends[i], _mm256_mullo_epi16(middles[i], line));
        _mm_storeu_si128((__m128i *)(out + 8 * i), _mm256_castsi256_si128(sum));
        _mm_storeu_si128((__m128i *)(out + 8 * i + 16), _mm256_extracti128_si256(sum, 1));
    }
}

STUDEVAL_VECTOR void v_load_halves(const uint32_t *words, lanes *lower, lanes *upper) {
    static const uint8_t apart[16] = {0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15};
    lanes fours[2];
    STUDEVAL_UNROLL
    for (size_t i = 0; i < 2; i++)
        fours[i] = v_lookup(v_halves(words + 4 * i, words + 4 * i + 8), v_table(apart));
    v_zip64(fours[0], fours[1], lower, upper);
}

/* Marks the lanes in which bit 3 or 7 is set. */
STUDEVAL_VECTOR uint64_t v_mark_top_bits(lanes counts) {
    return (uint32_t)_mm256_movemask_epi8(v_or(counts, _mm256_slli_epi16(counts, 4)));
}

#include "scoring/batch_vector.h"

STUDEVAL_TARGET("avx2") size_t studeval_batch_avx2(studeval_batch batch) {
    return studeval_score_vectors(batch);
}
#endif
