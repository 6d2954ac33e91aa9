/* Linear layers with 8-bit weights and 16-bit inputs. See kernels.h for the contract.
 *
 * Packed weights are panels of PANEL outputs: a scale for each, then for each BLOCK of inputs the
 * panel's strips.
 */
#include "kernels.h"

#ifdef WORDCUE_KERNELS
#include "avx2.h"

enum { STRIPS = PANEL / STRIP };

typedef struct {
    int16_t values[BLOCK];
    float scale;
} input_block;

typedef strip_row weight_block[STRIPS][BLOCK / 2];

INLINE __m256 load_weights(const uint8_t *row, int type, int64_t at) {
    if (type == TYPE_F32) return _mm256_loadu_ps((const float *)row + at);
    if (type == TYPE_Q8_0) {
        const uint8_t *block = row + at / 32 * 34;
        const __m256 scale = _mm256_cvtph_ps(_mm_set1_epi16(*(const int16_t *)block));
        return scale * _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadu_si64(block + 2 + at % 32)));
    }
    const __m128i halves = _mm_loadu_si128((const __m128i *)(row + at * 2));
    if (type == TYPE_F16) return _mm256_cvtph_ps(halves);
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtepu16_epi32(halves), 16));
}

static AVX2 void pack_weights(const uint8_t *rows, int type, size_t row_bytes, int64_t inputs,
                              int64_t outputs, uint8_t *packed) {
    for (int64_t n = 0; n < outputs; n++) {
        const uint8_t *row = rows + n * row_bytes;
        uint8_t *panel = packed + n / PANEL * (SCALE_BYTES + inputs * PANEL);
        __m256 peaks = _mm256_set1_ps(1e-20f);
        for (int64_t k = 0; k < inputs; k += LANES) peaks = _mm256_max_ps(peaks, magnitude(load_weights(row, type, k)));
        const float scale = largest_lane(peaks) / INT8_MAX, inverse = 1 / scale;
        ((float *)panel)[n % PANEL] = scale;
        weight_block *blocks = (weight_block *)(panel + SCALE_BYTES);
        for (int64_t k = 0; k < inputs; k += STRIP)
            store_column(blocks[k / BLOCK][n % PANEL / STRIP] + k % BLOCK / 2, n % STRIP,
                         to_bytes(load_weights(row, type, k) * inverse, load_weights(row, type, k + LANES) * inverse));
    }
}

static AVX2 void quantize(tensor *out, int thread, int threads, void *unused) {
    (void)unused;
    const int64_t count = row_count(out) * (out->src[0]->ne[0] / BLOCK);
    for (int64_t b = count * thread / threads; b < count * (thread + 1) / threads; b++) {
        input_block *block = (input_block *)out->data + b;
        block->scale = round_to_shorts((const float *)out->src[0]->data + b * BLOCK, BLOCK, block->values);
    }
}

/* Adds one block's product to `totals`. The rows of `inputs` are `stride` blocks apart. */
INLINE void multiply_tile(const int rows, const input_block *inputs, int64_t stride,
                          const weight_block *weights, __m256 (*totals)[PANEL / LANES]) {
    _Pragma("GCC unroll 1") for (int s = 0; s < STRIPS; s++) {
        __m256i sums[TILE_ROWS][TILE_VECTORS];
        multiply_strip(rows, inputs->values, stride * (int64_t)(sizeof *inputs / sizeof(int16_t)),
                       (*weights)[s], BLOCK / 2, sums);
        UNROLL for (int r = 0; r < rows; r++)
            UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
                __m256 *total = &totals[r][s * TILE_VECTORS + v];
                *total = _mm256_fmadd_ps(_mm256_cvtepi32_ps(sums[r][v]), _mm256_set1_ps(inputs[r * stride].scale), *total);
            }
    }
}

/* GELU in its tanh form, written as x / (1 + 2^z). */
INLINE __m256 gelu(__m256 x) {
    const __m256 z = x * _mm256_fmadd_ps(x * x, _mm256_set1_ps(-0.1029432f), _mm256_set1_ps(-2.3022082f));
    return x / (1.0f + power_of_two(_mm256_max_ps(_mm256_min_ps(z, _mm256_set1_ps(60)), _mm256_set1_ps(-60))));
}

static AVX2 void linear(tensor *out, int thread, int threads, void *activate) {
    const int64_t blocks = out->src[0]->ne[0] / (int64_t)sizeof(input_block);
    const int64_t outputs = out->ne[0], rows = row_count(out), panels = pieces(outputs, PANEL);
    const float *bias = out->src[2] ? out->src[2]->data : NULL;
    const float *residual = out->src[3] ? out->src[3]->data : NULL;
    const int64_t jobs = pieces(rows, GROUP_ROWS) * panels;

    for (int64_t job = jobs * thread / threads; job < jobs * (thread + 1) / threads; job++) {
        const int64_t top = job / panels * GROUP_ROWS, left = job % panels * PANEL;
        const int64_t height = smaller(GROUP_ROWS, rows - top), width = smaller(PANEL, outputs - left);
        const uint8_t *panel = (const uint8_t *)out->src[1]->data + job % panels * out->src[1]->nb[1];
        const input_block *inputs = (const input_block *)out->src[0]->data + top * blocks;
        __m256 totals[GROUP_ROWS][PANEL / LANES];
        memset(totals, 0, height * sizeof totals[0]);
        for (int64_t b = 0; b < blocks; b++)
            for (int64_t r = 0; r < height; r += TILE_ROWS)
                FOR_TILE_ROWS(height - r, multiply_tile, inputs + r * blocks + b, blocks,
                              (const weight_block *)(panel + SCALE_BYTES) + b, totals + r);

        /* Only the vocabulary ends inside a panel, and it has neither bias nor residual. */
        for (int64_t r = 0; r < height; r++) {
            const int64_t at = (top + r) * outputs + left;
            for (int column = 0; column < width; column += LANES) {
                __m256 y = totals[r][column / LANES] * _mm256_loadu_ps((const float *)panel + column);
                if (bias) y += _mm256_loadu_ps(bias + left + column);
                if (activate) y = gelu(y);
                if (residual) y += _mm256_loadu_ps(residual + at + column);
                if (column + LANES <= width) _mm256_storeu_ps((float *)out->data + at + column, y);
                else memcpy((float *)out->data + at + column, &y, (width - column) * sizeof(float));
            }
        }
    }
}

const kernel_set avx2_kernels = {
    pack_weights, quantize, linear, pack_byte_memory, avx2_attend, avx2_attention_weights,
    .input_block_bytes = sizeof(input_block), .head_bytes = sizeof(packed_head), .frame_bytes = 2 * HEAD,
};
#endif
