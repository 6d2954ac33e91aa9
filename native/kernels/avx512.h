/* What the kernels for AVX-512 VNNI and BF16 share. */
#include <immintrin.h>
#include <string.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx512bf16")))
#define INLINE static inline __attribute__((always_inline)) AVX512

/* A tile of 6 rows by 4 vectors fills 24 of the 32 registers. */
enum { LANES = 16, TILE_VECTORS = PANEL / LANES };

operation avx512_pack_memory, avx512_attend, avx512_attention_weights;

/* The lanes that hold the first `count` values. */
static inline __mmask16 first_lanes(int64_t count) {
    return count >= LANES ? 0xFFFF : count <= 0 ? 0 : (__mmask16)((1u << count) - 1);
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
