/* Unmasked attention in BF16, for heads of 64 values. See kernels.h for the contract.
 *
 * A packed head is its keys and then its values, over frames padded to a multiple of PANEL.
 * The instruction multiplies pairs, so keys are [frame / PANEL][value / 2][frame % PANEL][2]
 * and values are [frame / 2][value][2].
 */
#include "kernels.h"

#ifdef WORDCUE_KERNELS
#define MORE_FEATURES ",avx512bf16"
#include "avx512.h"

typedef uint32_t __attribute__((may_alias)) pair;

INLINE __m512i to_pairs(__m512 low, __m512 high) { return (__m512i)_mm512_cvtne2ps_pbh(high, low); }

AVX512 void avx512_bf16_pack_memory(tensor *out, int thread, int threads, void *unused) {
    (void)unused;
    const tensor *keys = out->src[0], *memory = out->src[2] ? out->src[2] : out;
    const int64_t width = keys->ne[0], frames = keys->ne[1], heads = width / HEAD;
    const int64_t padded = pieces(frames, PANEL) * PANEL;
    uint16_t order[32];
    for (int i = 0; i < 32; i++) order[i] = (uint16_t)(i / 2 + i % 2 * LANES);
    const __m512i interleave = _mm512_loadu_si512(order);

    for (int64_t job = thread; job < heads * keys->ne[2]; job += threads) {
        const int64_t first = job / heads * frames * width + job % heads * HEAD;
        const float *k = (const float *)keys->data + first, *v = (const float *)out->src[1]->data + first;
        pair *packed_keys = (pair *)((char *)memory->data + job * memory->nb[1]);
        pair *packed_values = packed_keys + padded * PAIRS;
        for (int64_t t = 0; t < padded; t++) {
            pair row[PAIRS] = {0};
            for (int d = 0; t < frames && d < HEAD; d += 2 * LANES) {
                const float *at = k + t * width + d;
                _mm512_storeu_si512(row + d / 2, to_pairs(_mm512_loadu_ps(at), _mm512_loadu_ps(at + LANES)));
            }
            for (int p = 0; p < PAIRS; p++) packed_keys[(t / PANEL * PAIRS + p) * PANEL + t % PANEL] = row[p];
        }
        for (int64_t t = 0; t < padded; t += 2)
            for (int d = 0; d < HEAD; d += LANES) {
                const __m512 even = _mm512_maskz_loadu_ps(t < frames ? 0xFFFF : 0, v + t * width + d);
                const __m512 odd = _mm512_maskz_loadu_ps(t + 1 < frames ? 0xFFFF : 0, v + (t + 1) * width + d);
                _mm512_storeu_si512(packed_values + t / 2 * HEAD + d,
                                    _mm512_permutexvar_epi16(interleave, to_pairs(even, odd)));
            }
    }
}

/* out[row][0..PANEL) = the sum over `depth` pairs of left[row][pair] * right[pair][0..PANEL). */
INLINE void multiply_pairs(const int rows, const pair *left, int64_t left_stride, const pair *right,
                           int64_t depth, float *out, int64_t out_stride) {
    __m512 sums[TILE_ROWS][TILE_VECTORS];
    UNROLL for (int r = 0; r < rows; r++)
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] = _mm512_setzero_ps();
    _Pragma("GCC unroll 1") for (int64_t p = 0; p < depth; p++) {
        __m512i columns[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
            const pair *at = right + p * PANEL + v * LANES;
            columns[v] = _mm512_loadu_si512(at);
            if (rows < TILE_ROWS) _mm_prefetch((const char *)at + 4096, _MM_HINT_T1);
        }
        UNROLL for (int r = 0; r < rows; r++) {
            const __m512i x = _mm512_set1_epi32((int)left[r * left_stride + p]);
            UNROLL for (int v = 0; v < TILE_VECTORS; v++)
                __asm__("vdpbf16ps %2, %1, %0" : "+v"(sums[r][v]) : "v"(columns[v]), "v"(x));
        }
    }
    UNROLL for (int r = 0; r < rows; r++)
        UNROLL for (int v = 0; v < TILE_VECTORS; v++)
            _mm512_storeu_ps(out + r * out_stride + v * LANES, sums[r][v]);
}

/* Scores up to TILE_ROWS queries against a head's keys, as base-2 logarithms. */
static AVX512 void score(const float *queries, int64_t width, int64_t rows, const pair *keys,
                         int64_t frames, float scores[][MAX_FRAMES]) {
    const __m512 scale = _mm512_set1_ps(SCORE_SCALE);
    pair packed[TILE_ROWS][PAIRS];
    for (int64_t r = 0; r < rows; r++)
        for (int d = 0; d < HEAD; d += 2 * LANES) {
            const float *at = queries + r * width + d;
            _mm512_storeu_si512(packed[r] + d / 2, to_pairs(_mm512_mul_ps(_mm512_loadu_ps(at), scale),
                                                            _mm512_mul_ps(_mm512_loadu_ps(at + LANES), scale)));
        }
    for (int64_t t = 0; t < frames; t += PANEL)
        FOR_TILE_ROWS(rows, multiply_pairs, packed[0], PAIRS, keys + t * PAIRS, PAIRS, scores[0] + t, MAX_FRAMES);
    for (int64_t r = 0; r < rows; r++)
        for (int64_t t = frames; t % PANEL; t++) scores[r][t] = -1e30f;
}

/* The floor keeps results normal: denormal numbers are slow. */
INLINE __m512 relative_weight(const float *scores, __m512 peak) {
    return power_of_two(_mm512_max_ps(_mm512_sub_ps(_mm512_loadu_ps(scores), peak), _mm512_set1_ps(-60)));
}

AVX512 void avx512_bf16_attend(tensor *out, int thread, int threads, void *frame_count) {
    const int64_t frames = (intptr_t)frame_count, padded = pieces(frames, PANEL) * PANEL;
    const int64_t width = out->ne[0], jobs = tile_count(out);
    _Alignas(64) float scores[TILE_ROWS][MAX_FRAMES];
    _Alignas(64) pair weights[TILE_ROWS][MAX_FRAMES / 2];

    for (int64_t job = jobs * thread / threads; job < jobs * (thread + 1) / threads; job++) {
        const query_tile tile = tile_at(out, job);
        const int64_t head = tile.head, height = tile.height, first = tile.first;
        const pair *keys = (const pair *)((const char *)out->src[1]->data + head * out->src[1]->nb[1]);
        score((const float *)out->src[0]->data + first, width, height, keys, frames, scores);

        float totals[TILE_ROWS];
        for (int64_t r = 0; r < height; r++) {
            const __m512 peak = highest(scores[r], padded);
            __m512 total = _mm512_setzero_ps();
            for (int64_t t = 0; t < padded; t += 2 * LANES) {
                const __m512 low = relative_weight(scores[r] + t, peak);
                const __m512 high = relative_weight(scores[r] + t + LANES, peak);
                total = _mm512_add_ps(total, _mm512_add_ps(low, high));
                _mm512_storeu_si512(weights[r] + t / 2, to_pairs(low, high));
            }
            totals[r] = _mm512_reduce_add_ps(total);
        }
        float *result = (float *)out->data + first;
        FOR_TILE_ROWS(height, multiply_pairs, weights[0], MAX_FRAMES / 2, keys + padded * PAIRS, padded / 2, result, width);
        for (int64_t r = 0; r < height; r++)
            for (int d = 0; d < HEAD; d++) result[r * width + d] /= totals[r];
    }
}

AVX512 void avx512_bf16_attention_weights(tensor *out, int thread, int threads, void *head_number) {
    const int64_t head = (intptr_t)head_number, frames = out->ne[0], rows = out->ne[1];
    const int64_t width = out->src[0]->ne[0], tiles = pieces(rows, TILE_ROWS);
    _Alignas(64) float scores[TILE_ROWS][MAX_FRAMES];

    for (int64_t job = thread; job < out->ne[2] * tiles; job += threads) {
        const int64_t item = job / tiles, top = job % tiles * TILE_ROWS;
        const int64_t height = smaller(TILE_ROWS, rows - top), first = item * rows + top;
        const char *keys = (const char *)out->src[1]->data + (item * (width / HEAD) + head) * out->src[1]->nb[1];
        score((const float *)out->src[0]->data + first * width + head * HEAD, width, height, (const pair *)keys, frames, scores);
        for (int64_t r = 0; r < height; r++) {
            const __m512 peak = highest(scores[r], pieces(frames, PANEL) * PANEL);
            __m512 total = _mm512_setzero_ps();
            for (int64_t t = 0; t < frames; t += LANES) {
                const __m512 weight = relative_weight(scores[r] + t, peak);
                total = _mm512_add_ps(total, weight);
                _mm512_storeu_ps(scores[r] + t, weight);
            }
            const float inverse = 1 / _mm512_reduce_add_ps(total);
            float *result = (float *)out->data + (first + r) * frames;
            for (int64_t t = 0; t < frames; t++) result[t] = scores[r][t] * inverse;
        }
    }
}
#endif
