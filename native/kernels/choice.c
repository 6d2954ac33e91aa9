#include "../export.h"
#include "kernels.h"

/* Returns the fastest set that this processor runs, with vectors of at most `bits`, or NULL. */
WORDCUE_API const kernel_set *wordcue_kernels(int bits) {
#ifdef WORDCUE_KERNELS
    if (bits >= 512 && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bf16"))
        return &avx512_kernels;
    if (bits >= 256 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &avx2_kernels;
#endif
    (void)bits;
    return NULL;
}
