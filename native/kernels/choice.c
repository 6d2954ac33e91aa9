#include "../export.h"
#include "kernels.h"

/* Returns the fastest set that this processor runs, with vectors of at most `bits`, or NULL. */
WORDCUE_API const kernel_set *wordcue_kernels(int bits) {
#ifdef WORDCUE_KERNELS
    if (bits >= 512 && __builtin_cpu_supports("avx512vnni")) {
        /* Intel's BF16 product has a lower published throughput than its 16-bit integer one. */
        const bool has_fast_bf16 = __builtin_cpu_supports("avx512bf16") && __builtin_cpu_is("amd");
        return has_fast_bf16 ? &avx512_bf16_kernels : &avx512_kernels;
    }
    if (bits >= 256 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &avx2_kernels;
#endif
    (void)bits;
    return NULL;
}
