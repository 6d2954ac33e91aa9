/* Custom ggml operations for x86-64 processors with AVX-512 VNNI and BF16.
 *
 * ggml calls an operation once on each of its threads, with the thread's number and their count.
 * An output element never depends on that count, or on the other rows of a batch. All tensors are
 * contiguous and owned by ggml. Call nothing here unless wordcue_kernels_supported() is true.
 */
#ifndef WORDCUE_KERNELS_H
#define WORDCUE_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "export.h"

/* MinGW does not align the stack for 512-bit values, and MSVC has no per-function targets. */
#if defined(__x86_64__) && defined(__GNUC__) && defined(__linux__)
#define WORDCUE_KERNELS 1
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx512bf16")))
#define INLINE static inline __attribute__((always_inline)) AVX512
#define UNROLL _Pragma("GCC unroll 8")

/* A tile of 6 rows by 4 vectors fills 24 of the 32 registers. */
enum { LANES = 16, TILE_ROWS = 6, TILE_VECTORS = 4, PANEL = LANES * TILE_VECTORS };

/* Calls `function(rows, ...)` with a constant count, so that its loops unroll into registers. */
#define FOR_TILE_ROWS(rows, function, ...)           \
    switch (rows) {                                  \
        case 1: function(1, __VA_ARGS__); break;     \
        case 2: function(2, __VA_ARGS__); break;     \
        case 3: function(3, __VA_ARGS__); break;     \
        case 4: function(4, __VA_ARGS__); break;     \
        case 5: function(5, __VA_ARGS__); break;     \
        default: function(6, __VA_ARGS__); break;    \
    }

/* The leading fields of ggml's tensor, as the pinned engine lays them out. */
typedef struct tensor {
    int type;
    void *buffer;
    int64_t ne[4];
    size_t nb[4];
    int op;
    int32_t op_params[16];
    int32_t flags;
    struct tensor *src[10];
    struct tensor *view_src;
    size_t view_offs;
    void *data;
} tensor;

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t pieces(int64_t total, int64_t size) { return (total + size - 1) / size; }
static inline int64_t row_count(const tensor *t) { return t->ne[1] * t->ne[2] * t->ne[3]; }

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

#endif
#endif
