/* The vector kernel's operations in NEON, which every 64-bit Arm has. */
#include "scoring/batch.h"

#ifdef STUDEVAL_HAS_NEON
#include <arm_neon.h>

#define STUDEVAL_VECTOR STUDEVAL_INLINE
enum { STUDEVAL_LANES = 16 };
typedef uint8x16_t lanes;

#define v_fill vdupq_n_u8
#define v_table vld1q_u8
#define v_store vst1q_u8
#define v_lookup vqtbl1q_u8
#define v_add vaddq_u8
#define v_add_either vabaq_u8
#define v_and vandq_u8
#define v_or vorrq_u8
#define v_max vmaxq_u8
#define v_equal vceqq_u8
#define v_excess vqsubq_u8
#define v_any vmaxvq_u8
#define v_rank(cards) vshrq_n_u8(cards, 2)
#define v_suits(a, b) vandq_u8(vsliq_n_u8(a, b, 2), v_fill(15))
#define v_load_rows(cards, count) vld1q_u8(cards)
#define v_store_keys(out, keys) vst1q_u32(out, vreinterpretq_u32_u8(keys))
#define vreinterpretq_u8_u8(bytes) (bytes)

#define STUDEVAL_ZIP(bits)                                                                         \
    STUDEVAL_VECTOR void v_zip##bits(lanes a, lanes b, lanes *first, lanes *second) {              \
        *first = vreinterpretq_u8_u##bits(                                                         \
            vzip1q_u##bits(vreinterpretq_u##bits##_u8(a), vreinterpretq_u##bits##_u8(b)));         \
        *second = vreinterpretq_u8_u##bits(                                                        \
            vzip2q_u##bits(vreinterpretq_u##bits##_u8(a), vreinterpretq_u##bits##_u8(b)));         \
    }
STUDEVAL_ZIP(8)
STUDEVAL_ZIP(16)
STUDEVAL_ZIP(32)
STUDEVAL_ZIP(64)

/* A bit for each of 64 bytes, which says whether its bit 3 or 7 is set. */
STUDEVAL_VECTOR uint64_t v_flush_bits(const uint8_t *bytes) {
    lanes place = vreinterpretq_u8_u64(vdupq_n_u64(UINT64_C(0x8040201008040201))), bits[4];
    for (int i = 0; i < 4; i++)
        bits[i] = vandq_u8(vtstq_u8(vld1q_u8(bytes + 16 * i), v_fill(0x88)), place);
    lanes sum = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sum, sum)), 0);
}

#include "scoring/batch_vector.h"

size_t studeval_batch_neon(studeval_batch batch) { return studeval_score_vectors(batch); }
#endif
