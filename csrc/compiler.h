/* What C11 leaves to each compiler. */
#ifndef STUDEVAL_COMPILER_H
#define STUDEVAL_COMPILER_H

#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define STUDEVAL_INLINE static __forceinline
#define STUDEVAL_APART static __declspec(noinline)
#define STUDEVAL_TARGET(features)

static inline unsigned studeval_lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
}
#else
#define STUDEVAL_INLINE static inline __attribute__((always_inline))
#define STUDEVAL_APART static __attribute__((noinline))
#define STUDEVAL_TARGET(features) __attribute__((target(features)))

static inline unsigned studeval_lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}
#endif

#if defined(__AARCH64EL__) || defined(_M_ARM64)
#define STUDEVAL_HAS_NEON
#elif defined(__x86_64__) || defined(_M_X64)
#define STUDEVAL_HAS_AVX2
#endif

#endif
