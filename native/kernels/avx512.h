/* What the kernels for AVX-512 with VNNI share. */
#include <immintrin.h>
#include <string.h>

#ifndef MORE_FEATURES
#define MORE_FEATURES
#endif
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni" MORE_FEATURES)))
#define INLINE static inline __attribute__((always_inline)) AVX512

/* A tile of 6 rows by 4 vectors fills 24 of the 32 registers. */
enum { LANES = 16, TILE_VECTORS = PANEL / LANES };

operation avx512_byte_attend, avx512_byte_attention_weights;
operation avx512_bf16_pack_memory, avx512_bf16_attend, avx512_bf16_attention_weights;

/* The lanes that hold the first `count` values. */
static inline __mmask16 first_lanes(int64_t count) {
    return count >= LANES ? 0xFFFF : count <= 0 ? 0 : (__mmask16)((1u << count) - 1);
}

INLINE __m512 highest(const float *scores, int64_t padded) {
    __m512 low = _mm512_loadu_ps(scores), high = low;
    for (int64_t t = 0; t < padded; t += 2 * LANES) {
        low = _mm512_max_ps(low, _mm512_loadu_ps(scores + t));
        high = _mm512_max_ps(high, _mm512_loadu_ps(scores + t + LANES));
    }
    return _mm512_set1_ps(_mm512_reduce_max_ps(_mm512_max_ps(low, high)));
}

/* 2 to the power x, to 5 digits: a polynomial for the fraction, scaled by the whole part. */
INLINE __m512 power_of_two(__m512 x) {
    const __m512 whole = _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT);
    const __m512 f = _mm512_sub_ps(x, whole);
    __m512 p = _mm512_fmadd_ps(f, _mm512_set1_ps(0.009666f), _mm512_set1_ps(0.055838f));
    p = _mm512_fmadd_ps(f, p, _mm512_set1_ps(0.240223f));
    p = _mm512_fmadd_ps(f, p, _mm512_set1_ps(0.693137f));
    p = _mm512_fmadd_ps(f, p, _mm512_set1_ps(1.0f));
    return _mm512_scalef_ps(p, whole);
}
