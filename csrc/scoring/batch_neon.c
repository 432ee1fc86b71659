/* The vector kernel's operations in NEON, which every 64-bit Arm has. */
#include "scoring/batch.h"

#ifdef STUDEVAL_HAS_NEON
#include <arm_neon.h>

#define STUDEVAL_VECTOR STUDEVAL_INLINE
enum { STUDEVAL_LANES = 16, STUDEVAL_MARK_BITS = 4 };
typedef uint8x16_t lanes;

#define v_fill vdupq_n_u8
#define v_table vld1q_u8
#define v_store(out, bytes) vst1q_u8((uint8_t *)(out), bytes)
#define v_lookup vqtbl1q_u8
#define v_add vaddq_u8
#define v_and vandq_u8
#define v_or vorrq_u8
#define v_min vminq_u8
#define v_max vmaxq_u8
#define v_equal vceqq_u8
#define v_any_above(bytes, most) (vmaxvq_u8(bytes) > (most))
#define v_rank(cards) vshrq_n_u8(cards, 2)
#define v_suits(a, b) vandq_u8(vsliq_n_u8(a, b, 2), v_fill(15))

#define STUDEVAL_ZIP(bits)                                                                         \
    STUDEVAL_VECTOR void v_zip##bits(lanes a, lanes b, lanes *first, lanes *second) {              \
        *first = vreinterpretq_u8_u##bits(                                                         \
            vzip1q_u##bits(vreinterpretq_u##bits##_u8(a), vreinterpretq_u##bits##_u8(b)));         \
        *second = vreinterpretq_u8_u##bits(                                                        \
            vzip2q_u##bits(vreinterpretq_u##bits##_u8(a), vreinterpretq_u##bits##_u8(b)));         \
    }
STUDEVAL_ZIP(32)
STUDEVAL_ZIP(64)

/* Loads four rows, and lists their first cards, then their second cards, and so on. The last load
 * starts early, so that it ends where the rows do. */
STUDEVAL_VECTOR void v_load_four_rows(const uint8_t *cards, size_t count, int is_last,
                                      lanes *first_four, lanes *rest) {
    static const uint8_t row[16] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static const uint8_t place[16] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const uint8_t early = (uint8_t)(is_last ? 32 - 4 * count : 0);
    const lanes order =
        vmlaq_u8(v_add(v_table(place), v_fill(early)), v_table(row), v_fill((uint8_t)count));
    const uint8x16x2_t rows = vld1q_u8_x2(cards - early); /* as two loads, gcc is a fifth slower */
    *first_four = vqtbl2q_u8(rows, order);
    *rest = vqtbl2q_u8(rows, v_add(order, v_fill(4)));
}

/* Stores units + 32 * lines + 256 * pages for each lane. */
STUDEVAL_VECTOR void v_store_indexes(uint16_t *out, lanes units, lanes lines, lanes pages) {
    const lanes line = v_fill(STUDEVAL_LINE);
    const uint16x8_t first = vreinterpretq_u16_u8(vzip1q_u8(units, pages));
    const uint16x8_t second = vreinterpretq_u16_u8(vzip2q_u8(units, pages));
    vst1q_u16(out, vmlal_u8(first, vget_low_u8(lines), vget_low_u8(line)));
    vst1q_u16(out + 8, vmlal_high_u8(second, lines, line));
}

STUDEVAL_VECTOR void v_load_halves(const uint32_t *words, lanes *lower, lanes *upper) {
    const uint16x8x2_t halves = vld2q_u16((const uint16_t *)words);
    *lower = vreinterpretq_u8_u16(halves.val[0]);
    *upper = vreinterpretq_u8_u16(halves.val[1]);
}

STUDEVAL_VECTOR lanes v_at_least16(lanes numbers, int16_t least) {
    return vreinterpretq_u8_u16(vcgeq_s16(vreinterpretq_s16_u8(numbers), vdupq_n_s16(least)));
}

/* Marks the lanes in which bit 3 or 7 is set. */
STUDEVAL_VECTOR uint64_t v_mark_top_bits(lanes counts) {
    const uint16x8_t marked = vreinterpretq_u16_u8(vtstq_u8(counts, v_fill(0x88)));
    const uint64_t nibbles = vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(marked, 4)), 0);
    return nibbles & UINT64_C(0x1111111111111111);
}

#include "scoring/batch_vector.h"

size_t studeval_batch_neon(studeval_batch batch) { return studeval_score_vectors(batch); }
#endif
