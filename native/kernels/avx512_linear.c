/* Linear layers in 8-bit integers. See kernels.h for the contract.
 *
 * Weights have a scale per output. Inputs have one per BLOCK values, since Whisper's activations
 * have a few very large channels.
 *
 * Packed weights are panels of PANEL outputs: their scales, then bytes in the order
 * [input / 4][output][input % 4], offset by 128 because the instruction wants one side unsigned.
 */
#include "kernels.h"

#ifdef WORDCUE_KERNELS
#include "avx512.h"
#include "byte_memory.h"

typedef struct {
    int8_t values[BLOCK];
    float scale;
    int32_t offset; /* Takes the weights' offset of 128 out of the sum again. */
} input_block;

INLINE __m512 load_weights(const uint8_t *row, int type, int64_t at) {
    if (type == TYPE_F32) return _mm512_loadu_ps(row + at * 4);
    if (type == TYPE_Q8_0) {
        const uint8_t *block = row + at / 32 * 34;
        const __m512 scale = _mm512_cvtph_ps(_mm256_set1_epi16(*(const int16_t *)block));
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(block + 2 + at % 32));
        return _mm512_mul_ps(scale, _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(bytes)));
    }
    const __m256i halves = _mm256_loadu_si256((const __m256i *)(row + at * 2));
    if (type == TYPE_F16) return _mm512_cvtph_ps(halves);
    return _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_cvtepu16_epi32(halves), 16));
}

static AVX512 void pack_weights(const uint8_t *rows, int type, size_t row_bytes,
                                int64_t inputs, int64_t outputs, uint8_t *packed) {
    for (int64_t n = 0; n < outputs; n++) {
        const uint8_t *row = rows + n * row_bytes;
        uint8_t *panel = packed + n / PANEL * (SCALE_BYTES + inputs * PANEL);
        __m512 peaks = _mm512_set1_ps(1e-20f);
        for (int64_t k = 0; k < inputs; k += LANES)
            peaks = _mm512_max_ps(peaks, _mm512_abs_ps(load_weights(row, type, k)));
        const float scale = _mm512_reduce_max_ps(peaks) / 127;
        ((float *)panel)[n % PANEL] = scale;
        uint8_t *column = panel + SCALE_BYTES + n % PANEL * 4;
        for (int64_t k = 0; k < inputs; k += LANES) {
            const __m512 scaled = _mm512_mul_ps(load_weights(row, type, k), _mm512_set1_ps(1 / scale));
            const __m512i shifted = _mm512_add_epi32(_mm512_cvtps_epi32(scaled), _mm512_set1_epi32(128));
            uint8_t bytes[LANES];
            _mm_storeu_si128((__m128i *)bytes, _mm512_cvtepi32_epi8(shifted));
            for (int i = 0; i < LANES; i += 4) memcpy(column + (k + i) * PANEL, bytes + i, 4);
        }
    }
}

static AVX512 void quantize(tensor *out, int thread, int threads, void *unused) {
    (void)unused;
    const int64_t count = row_count(out) * (out->src[0]->ne[0] / BLOCK);
    for (int64_t b = count * thread / threads; b < count * (thread + 1) / threads; b++) {
        const float *x = (const float *)out->src[0]->data + b * BLOCK;
        input_block *block = (input_block *)out->data + b;
        __m512 peaks = _mm512_set1_ps(1e-20f);
        UNROLL for (int k = 0; k < BLOCK; k += LANES)
            peaks = _mm512_max_ps(peaks, _mm512_abs_ps(_mm512_loadu_ps(x + k)));
        block->scale = _mm512_reduce_max_ps(peaks) / 127;
        const __m512 inverse = _mm512_set1_ps(1 / block->scale);
        __m512i sums = _mm512_setzero_si512();
        UNROLL for (int k = 0; k < BLOCK; k += LANES) {
            const __m512i rounded = _mm512_cvtps_epi32(_mm512_mul_ps(_mm512_loadu_ps(x + k), inverse));
            sums = _mm512_add_epi32(sums, rounded);
            _mm_storeu_si128((__m128i *)(block->values + k), _mm512_cvtepi32_epi8(rounded));
        }
        block->offset = -128 * _mm512_reduce_add_epi32(sums);
    }
}

/* Adds one block's product to `totals`. The rows of `inputs` are `stride` blocks apart. */
INLINE void multiply_tile(const int rows, const input_block *inputs, int64_t stride,
                          const uint8_t *weights, __m512 (*totals)[TILE_VECTORS]) {
    __m512i sums[TILE_ROWS][TILE_VECTORS];
    UNROLL for (int r = 0; r < rows; r++)
        UNROLL for (int v = 0; v < TILE_VECTORS; v++)
            sums[r][v] = _mm512_set1_epi32(inputs[r * stride].offset);
    _Pragma("GCC unroll 1") for (int k = 0; k < BLOCK; k += 4) {
        __m512i w[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
            const uint8_t *at = weights + k * PANEL + v * 64;
            w[v] = _mm512_loadu_si512(at);
            /* Few rows mean a decoding step, which waits for memory. */
            if (rows < TILE_ROWS) _mm_prefetch((const char *)at + 4096, _MM_HINT_T1);
        }
        UNROLL for (int r = 0; r < rows; r++) {
            const __m512i x = _mm512_broadcastd_epi32(_mm_loadu_si32(inputs[r * stride].values + k));
            /* GCC 12 copies every sum between registers when this is written as an intrinsic. */
            UNROLL for (int v = 0; v < TILE_VECTORS; v++)
                __asm__("vpdpbusd %2, %1, %0" : "+v"(sums[r][v]) : "v"(w[v]), "v"(x));
        }
    }
    UNROLL for (int r = 0; r < rows; r++) {
        const __m512 scale = _mm512_set1_ps(inputs[r * stride].scale);
        UNROLL for (int v = 0; v < TILE_VECTORS; v++)
            totals[r][v] = _mm512_fmadd_ps(_mm512_cvtepi32_ps(sums[r][v]), scale, totals[r][v]);
    }
}

/* GELU in its tanh form, written as x / (1 + 2^z). */
INLINE __m512 gelu(__m512 x) {
    const __m512 slope =
        _mm512_fmadd_ps(_mm512_mul_ps(x, x), _mm512_set1_ps(-0.1029432f), _mm512_set1_ps(-2.3022082f));
    const __m512 z = _mm512_range_ps(_mm512_mul_ps(x, slope), _mm512_set1_ps(60), 2); /* |z| <= 60 */
    return _mm512_mul_ps(x, _mm512_rcp14_ps(_mm512_add_ps(_mm512_set1_ps(1), power_of_two(z))));
}

static AVX512 void linear(tensor *out, int thread, int threads, void *activate) {
    const int64_t blocks = out->src[0]->ne[0] / (int64_t)sizeof(input_block);
    const int64_t outputs = out->ne[0], rows = row_count(out), panels = pieces(outputs, PANEL);
    const float *bias = out->src[2] ? out->src[2]->data : NULL;
    const float *residual = out->src[3] ? out->src[3]->data : NULL;
    const int64_t jobs = pieces(rows, GROUP_ROWS) * panels;

    for (int64_t job = jobs * thread / threads; job < jobs * (thread + 1) / threads; job++) {
        const int64_t top = job / panels * GROUP_ROWS, left = job % panels * PANEL;
        const int64_t height = smaller(GROUP_ROWS, rows - top);
        const uint8_t *panel = (const uint8_t *)out->src[1]->data + job % panels * out->src[1]->nb[1];
        const input_block *inputs = (const input_block *)out->src[0]->data + top * blocks;
        __m512 totals[GROUP_ROWS][TILE_VECTORS];
        memset(totals, 0, height * sizeof totals[0]);
        for (int64_t b = 0; b < blocks; b++)
            for (int64_t r = 0; r < height; r += TILE_ROWS)
                FOR_TILE_ROWS(height - r, multiply_tile, inputs + r * blocks + b, blocks,
                              panel + SCALE_BYTES + b * BLOCK * PANEL, totals + r);

        for (int64_t r = 0; r < height; r++)
            UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
                const int64_t column = left + v * LANES, at = (top + r) * outputs + column;
                const __mmask16 lanes = first_lanes(outputs - column);
                __m512 y = _mm512_mul_ps(totals[r][v], _mm512_loadu_ps((const float *)panel + v * LANES));
                if (bias) y = _mm512_add_ps(y, _mm512_maskz_loadu_ps(lanes, bias + column));
                if (activate) y = gelu(y);
                if (residual) y = _mm512_add_ps(y, _mm512_maskz_loadu_ps(lanes, residual + at));
                _mm512_mask_storeu_ps((float *)out->data + at, lanes, y);
            }
    }
}

const kernel_set avx512_kernels = {
    pack_weights, quantize, linear, pack_byte_memory, avx512_byte_attend, avx512_byte_attention_weights,
    .input_block_bytes = sizeof(input_block), .head_bytes = sizeof(packed_head), .frame_bytes = 2 * HEAD,
};

const kernel_set avx512_bf16_kernels = {
    pack_weights, quantize, linear, avx512_bf16_pack_memory, avx512_bf16_attend, avx512_bf16_attention_weights,
    .input_block_bytes = sizeof(input_block), .frame_bytes = 2 * HEAD * sizeof(uint16_t),
};
#endif
