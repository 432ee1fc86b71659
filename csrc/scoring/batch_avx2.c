/* The vector kernel's operations in AVX2. Its shuffles stay within 128-bit halves, so the lower
 * half serves sixteen rows and the upper half the next sixteen. */
#include "scoring/batch.h"

#ifdef STUDEVAL_HAS_AVX2
#include <immintrin.h>

#define STUDEVAL_VECTOR STUDEVAL_TARGET("avx2") STUDEVAL_INLINE
enum { STUDEVAL_LANES = 32 };
typedef __m256i lanes;

#define v_fill _mm256_set1_epi8
#define v_lookup _mm256_shuffle_epi8
#define v_add _mm256_add_epi8
#define v_add_either(sum, a, b) v_add(sum, v_or(a, b))
#define v_and _mm256_and_si256
#define v_or _mm256_or_si256
#define v_max _mm256_max_epu8
#define v_equal _mm256_cmpeq_epi8
#define v_excess _mm256_subs_epu8
#define v_suits(a, b) v_or(v_and(a, v_fill(3)), _mm256_slli_epi16(v_and(b, v_fill(3)), 2))
#define v_any(bytes) (!_mm256_testz_si256(bytes, bytes))
#define v_rank(cards) v_and(_mm256_srli_epi16(cards, 2), v_fill(63))
#define v_half(bytes) _mm_loadu_si128((const __m128i *)(bytes))
#define v_table(bytes) _mm256_broadcastsi128_si256(v_half(bytes))
#define v_store(out, bytes) _mm256_storeu_si256((lanes *)(out), bytes)

#define STUDEVAL_ZIP(bits)                                                                         \
    STUDEVAL_VECTOR void v_zip##bits(lanes a, lanes b, lanes *first, lanes *second) {              \
        *first = _mm256_unpacklo_epi##bits(a, b);                                                  \
        *second = _mm256_unpackhi_epi##bits(a, b);                                                 \
    }
STUDEVAL_ZIP(8)
STUDEVAL_ZIP(16)
STUDEVAL_ZIP(32)
STUDEVAL_ZIP(64)

STUDEVAL_VECTOR lanes v_load_rows(const uint8_t *cards, size_t count) {
    lanes lower = _mm256_castsi128_si256(v_half(cards));
    return _mm256_inserti128_si256(lower, v_half(cards + 16 * count), 1);
}

STUDEVAL_VECTOR void v_store_keys(uint32_t *out, lanes keys) {
    _mm_storeu_si128((__m128i *)out, _mm256_castsi256_si128(keys));
    _mm_storeu_si128((__m128i *)(out + 16), _mm256_extracti128_si256(keys, 1));
}

/* A bit for each of 64 bytes, which says whether its bit 3 or 7 is set. */
STUDEVAL_VECTOR uint64_t v_flush_bits(const uint8_t *bytes) {
    uint64_t bits = 0;
    for (int i = 0; i < 2; i++) {
        lanes counts = _mm256_loadu_si256((const lanes *)bytes + i);
        lanes tops = v_or(counts, _mm256_slli_epi16(counts, 4));
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(tops) << 32 * i;
    }
    return bits;
}

#include "scoring/batch_vector.h"

STUDEVAL_TARGET("avx2") size_t studeval_batch_avx2(studeval_batch batch) {
    return studeval_score_vectors(batch);
}
#endif
