/* What the kernels for AVX2 share: one product of 16-bit rows with strips of 8-bit columns.
 *
 * AVX2's 8-bit product is no faster than its 16-bit one, and it saturates. So only the side that
 * has to come from memory is stored in 8 bits.
 */
#include <immintrin.h>
#include <string.h>

#include "byte_memory.h"

#define AVX2 __attribute__((target("avx2,fma,f16c")))
#define INLINE static inline __attribute__((always_inline)) AVX2

/* A tile of 6 rows by 2 vectors fills 12 of the 16 registers. */
enum { LANES = 8, TILE_VECTORS = 2 };

operation avx2_attend, avx2_attention_weights;

/* Multiplies `rows` rows by a strip, over at most 256 pairs: more could overflow the sums. */
INLINE void multiply_strip(const int rows, const int16_t *left, int64_t stride, const strip_row *strip,
                           int64_t pairs, __m256i sums[TILE_ROWS][TILE_VECTORS]) {
    UNROLL for (int r = 0; r < rows; r++) sums[r][0] = sums[r][1] = _mm256_setzero_si256();
    _Pragma("GCC unroll 2") for (int64_t p = 0; p < pairs; p++) {
        __m256i columns[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; v++)
            columns[v] = _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)strip[p] + v));
        /* Few rows mean a decoding step, which waits for memory. */
        if (rows < TILE_ROWS) _mm_prefetch((const char *)(strip + p) + 2048, _MM_HINT_T0);
        UNROLL for (int r = 0; r < rows; r++) {
            const __m256i x = _mm256_broadcastd_epi32(_mm_loadu_si32(left + r * stride + 2 * p));
            /* Written as intrinsics, GCC 12 reorders these and runs out of registers. */
            UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
                __m256i product;
                __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"
                        : "+x"(sums[r][v]), "=&x"(product) : "x"(columns[v]), "x"(x));
            }
        }
    }
}

INLINE __m256 magnitude(__m256 x) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), x); }

INLINE float largest_lane(__m256 x) {
    x = _mm256_max_ps(x, _mm256_permute2f128_ps(x, x, 1));
    x = _mm256_max_ps(x, _mm256_permute_ps(x, 0x4E));
    return _mm256_cvtss_f32(_mm256_max_ps(x, _mm256_permute_ps(x, 0xB1)));
}

/* Rounds 16 values to 16 bits, in order. */
INLINE __m256i to_shorts(__m256 low, __m256 high) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi32(_mm256_cvtps_epi32(low), _mm256_cvtps_epi32(high)), 0xD8);
}

INLINE __m128i to_bytes(__m256 low, __m256 high) {
    const __m256i shorts = to_shorts(low, high);
    return _mm_packs_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256(shorts, 1));
}

/* Writes 16 neighbouring weights of one column into a strip. */
INLINE void store_column(strip_row *strip, int64_t column, __m128i weights) {
    int8_t bytes[STRIP];
    _mm_storeu_si128((__m128i *)bytes, weights);
    UNROLL for (int p = 0; p < STRIP / 2; p++) memcpy(strip[p][column], bytes + 2 * p, 2);
}

/* Rounds `count` values to the full range of 16 bits, and returns their scale. */
INLINE float round_to_shorts(const float *values, const int count, int16_t *shorts) {
    __m256 peaks = _mm256_set1_ps(1e-20f);
    UNROLL for (int k = 0; k < count; k += LANES) peaks = _mm256_max_ps(peaks, magnitude(_mm256_loadu_ps(values + k)));
    const float scale = largest_lane(peaks) / INT16_MAX;
    const __m256 inverse = _mm256_set1_ps(1 / scale);
    UNROLL for (int k = 0; k < count; k += STRIP)
        _mm256_storeu_si256((__m256i *)(shorts + k),
                            to_shorts(_mm256_loadu_ps(values + k) * inverse, _mm256_loadu_ps(values + k + LANES) * inverse));
    return scale;
}

/* 2 to the power x, to 5 digits, for |x| <= 60: a polynomial for the fraction, and the whole
 * part added to its exponent. */
INLINE __m256 power_of_two(__m256 x) {
    const __m256i whole = _mm256_cvtps_epi32(x);
    const __m256 f = x - _mm256_cvtepi32_ps(whole);
    __m256 p = _mm256_fmadd_ps(f, _mm256_set1_ps(0.009666f), _mm256_set1_ps(0.055838f));
    p = _mm256_fmadd_ps(f, p, _mm256_set1_ps(0.240223f));
    p = _mm256_fmadd_ps(f, p, _mm256_set1_ps(0.693137f));
    p = _mm256_fmadd_ps(f, p, _mm256_set1_ps(1.0f));
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(p), _mm256_slli_epi32(whole, 23)));
}
