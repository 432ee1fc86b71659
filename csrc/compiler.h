/* Wrappers for features that C11 lacks, and that each compiler spells differently. */
#ifndef STUDEVAL_COMPILER_H
#define STUDEVAL_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define STUDEVAL_INLINE static __forceinline
#define STUDEVAL_APART static __declspec(noinline)
#define STUDEVAL_TARGET(features)
#define STUDEVAL_PREFETCH(address) ((void)(address))

static inline unsigned studeval_lowest_bit(uint64_t bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
}
#else
#define STUDEVAL_INLINE static inline __attribute__((always_inline, unused))
#define STUDEVAL_APART static __attribute__((noinline))
#define STUDEVAL_TARGET(features) __attribute__((target(features)))
#define STUDEVAL_PREFETCH(address) __builtin_prefetch(address)

static inline unsigned studeval_lowest_bit(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}
#endif

/* Starts to bring some memory into the cache. */
STUDEVAL_INLINE void studeval_prefetch(const void *start, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        STUDEVAL_PREFETCH((const char *)start + offset);
}

/* Unrolls a short loop, which compilers would otherwise do only at -O3. */
#if defined(__clang__)
#define STUDEVAL_UNROLL _Pragma("clang loop unroll(full)")
#elif defined(__GNUC__) && __GNUC__ >= 8
#define STUDEVAL_UNROLL _Pragma("GCC unroll 32")
#else
#define STUDEVAL_UNROLL
#endif

#if defined(__AARCH64EL__) && !defined(__clang__) && defined(__GNUC__) && __GNUC__ < 8
/* This gcc lacks a load that the NEON kernel needs. */
#elif defined(__AARCH64EL__) || defined(_M_ARM64)
#define STUDEVAL_HAS_NEON
#elif defined(__clang__) && defined(_MSC_VER) && __clang_major__ < 19 && !defined(__AVX2__)
/* This clang declares no AVX2 types unless AVX2 is on for the whole file. */
#elif defined(__x86_64__) || defined(_M_X64)
#define STUDEVAL_HAS_AVX2
#endif

#endif
