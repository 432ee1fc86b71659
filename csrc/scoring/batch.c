/* Chooses the batch kernel. */
#include "scoring/batch.h"

#if defined(STUDEVAL_HAS_NEON)
studeval_kernel studeval_fastest_kernel(void) { return STUDEVAL_NEON; }
#define studeval_batch_vector studeval_batch_neon

#elif defined(STUDEVAL_HAS_AVX2) && defined(_WIN32)
#include <windows.h>
studeval_kernel studeval_fastest_kernel(void) {
    enum { AVX2_AVAILABLE = 40 }; /* older SDKs have no name for it */
    return IsProcessorFeaturePresent(AVX2_AVAILABLE) ? STUDEVAL_AVX2 : STUDEVAL_PORTABLE;
}
#define studeval_batch_vector studeval_batch_avx2

#elif defined(STUDEVAL_HAS_AVX2)
studeval_kernel studeval_fastest_kernel(void) {
    return __builtin_cpu_supports("avx2") ? STUDEVAL_AVX2 : STUDEVAL_PORTABLE;
}
#define studeval_batch_vector studeval_batch_avx2

#else
studeval_kernel studeval_fastest_kernel(void) { return STUDEVAL_PORTABLE; }
#define studeval_batch_vector(batch) 0
#endif

studeval_status studeval_evaluate_many(const uint8_t *cards, size_t rows, size_t count,
                                       studeval_game game, studeval_kernel kernel, uint16_t *high,
                                       uint16_t *low, size_t *scored) {
    studeval_batch batch = {cards, rows, count, game, high, low};
    studeval_status status = studeval_check_call(count, 5, 7, game);
    *scored = 0;
    if (status)
        return status;
    if (kernel == STUDEVAL_FASTEST)
        kernel = studeval_fastest_kernel();
    if (kernel != STUDEVAL_PORTABLE) {
        if (kernel != studeval_fastest_kernel())
            return STUDEVAL_BAD_KERNEL;
        *scored = studeval_batch_vector(batch);
    }
    return studeval_batch_portable(batch, scored);
}
