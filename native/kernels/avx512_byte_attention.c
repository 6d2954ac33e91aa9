/* Unmasked attention with 16-bit queries and weights, over 8-bit keys and values. See kernels.h
 * for the contract. A row of a strip, widened to 16 bits, is one vector.
 */
#include "kernels.h"

#ifdef WORDCUE_KERNELS
#include "avx512.h"
#include "byte_memory.h"

/* Multiplies `rows` rows by four strips that lie `spacing` strip rows apart. */
INLINE void multiply_strips(const int rows, const int16_t *left, int64_t stride, const strip_row *strips,
                            int64_t spacing, int64_t pairs, __m512i sums[TILE_ROWS][TILE_VECTORS]) {
    UNROLL for (int r = 0; r < rows; r++)
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] = _mm512_setzero_si512();
    _Pragma("GCC unroll 1") for (int64_t p = 0; p < pairs; p++) {
        __m512i columns[TILE_VECTORS];
        UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
            const strip_row *at = strips + v * spacing + p;
            columns[v] = _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)at));
            /* Few rows mean a decoding step, which waits for memory. */
            if (rows < TILE_ROWS) _mm_prefetch((const char *)at + 4096, _MM_HINT_T1);
        }
        UNROLL for (int r = 0; r < rows; r++) {
            const __m512i x = _mm512_broadcastd_epi32(_mm_loadu_si32(left + r * stride + 2 * p));
            UNROLL for (int v = 0; v < TILE_VECTORS; v++)
                __asm__("vpdpwssd %2, %1, %0" : "+v"(sums[r][v]) : "v"(columns[v]), "v"(x));
        }
    }
}

INLINE void store_shorts(int16_t *shorts, __m512 values) {
    _mm256_storeu_si256((__m256i *)shorts, _mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(values)));
}

/* Rounds a query to the full range of 16 bits, and returns what its scores are to be scaled by. */
INLINE float round_query(const float *query, const packed_head *head, int16_t *shorts) {
    __m512 scaled[TILE_VECTORS], peaks = _mm512_set1_ps(1e-20f);
    UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
        scaled[v] = _mm512_loadu_ps(query + v * LANES) * _mm512_loadu_ps(head->key_scales + v * LANES);
        peaks = _mm512_max_ps(peaks, _mm512_abs_ps(scaled[v]));
    }
    const float scale = _mm512_reduce_max_ps(peaks) / INT16_MAX;
    UNROLL for (int v = 0; v < TILE_VECTORS; v++) store_shorts(shorts + v * LANES, scaled[v] * (1 / scale));
    return scale * SCORE_SCALE;
}

INLINE void score_tile(const int rows, const int16_t *queries, const strip_row *keys, int64_t frames,
                       float scores[][MAX_FRAMES]) {
    for (int64_t t = 0; t < frames; t += PANEL) {
        __m512i sums[TILE_ROWS][TILE_VECTORS];
        multiply_strips(rows, queries, HEAD, keys + t / STRIP * PAIRS, PAIRS, PAIRS, sums);
        UNROLL for (int r = 0; r < rows; r++)
            UNROLL for (int v = 0; v < TILE_VECTORS; v++)
                _mm512_store_ps(scores[r] + t + v * LANES, _mm512_cvtepi32_ps(sums[r][v]));
    }
}

/* Weighs the frames for up to TILE_ROWS queries. Each row's highest weight is INT16_MAX. */
static AVX512 void weigh(const float *queries, int64_t width, int64_t rows, const packed_head *head,
                         int64_t frames, float weights[][MAX_FRAMES], float *totals) {
    int16_t shorts[TILE_ROWS][HEAD];
    float scales[TILE_ROWS];
    for (int64_t r = 0; r < rows; r++) scales[r] = round_query(queries + r * width, head, shorts[r]);
    FOR_TILE_ROWS(rows, score_tile, shorts[0], head->strips, frames, weights);

    const int64_t padded = pieces(frames, PANEL) * PANEL;
    for (int64_t r = 0; r < rows; r++) {
        float *row = weights[r];
        for (int64_t t = frames; t < padded; t++) row[t] = -1e30f;
        const __m512 scale = _mm512_set1_ps(scales[r]), shift = HIGHEST_EXPONENT - highest(row, padded) * scale;
        __m512 total = _mm512_setzero_ps();
        UNROLL for (int64_t t = 0; t < padded; t += LANES) {
            const __m512 exponent = _mm512_fmadd_ps(_mm512_load_ps(row + t), scale, shift);
            const __m512 weight = power_of_two(_mm512_max_ps(exponent, _mm512_set1_ps(LOWEST_EXPONENT)));
            _mm512_store_ps(row + t, weight);
            total += weight;
        }
        totals[r] = _mm512_reduce_add_ps(total);
    }
}

INLINE void mix_tile(const int rows, const int16_t *weights, const strip_row *values, int64_t padded,
                     __m512 mixed[][TILE_VECTORS]) {
    for (int64_t t = 0; t < padded; t += SAFE_FRAMES) {
        __m512i sums[TILE_ROWS][TILE_VECTORS];
        multiply_strips(rows, weights + t, MAX_FRAMES, values + t / 2, padded / 2,
                        smaller(SAFE_FRAMES, padded - t) / 2, sums);
        UNROLL for (int r = 0; r < rows; r++)
            UNROLL for (int v = 0; v < TILE_VECTORS; v++) mixed[r][v] += _mm512_cvtepi32_ps(sums[r][v]);
    }
}

AVX512 void avx512_byte_attend(tensor *out, int thread, int threads, void *frame_count) {
    const int64_t frames = (intptr_t)frame_count, padded = pieces(frames, PANEL) * PANEL;
    const int64_t jobs = tile_count(out);
    _Alignas(64) float weights[TILE_ROWS][MAX_FRAMES];
    _Alignas(64) int16_t shorts[TILE_ROWS][MAX_FRAMES];

    for (int64_t job = jobs * thread / threads; job < jobs * (thread + 1) / threads; job++) {
        const query_tile tile = tile_at(out, job);
        const packed_head *head = head_at(out->src[1], tile.head);
        float totals[TILE_ROWS];
        weigh((const float *)out->src[0]->data + tile.first, out->ne[0], tile.height, head, frames, weights, totals);
        for (int64_t r = 0; r < tile.height; r++)
            UNROLL for (int64_t t = 0; t < padded; t += LANES) store_shorts(shorts[r] + t, _mm512_load_ps(weights[r] + t));
        __m512 mixed[TILE_ROWS][TILE_VECTORS] = {0};
        FOR_TILE_ROWS(tile.height, mix_tile, shorts[0], head->strips + first_value(padded), padded, mixed);
        for (int64_t r = 0; r < tile.height; r++)
            UNROLL for (int v = 0; v < TILE_VECTORS; v++)
                _mm512_storeu_ps((float *)out->data + tile.first + r * out->ne[0] + v * LANES,
                                 mixed[r][v] * _mm512_loadu_ps(head->value_scales + v * LANES) * (1 / totals[r]) +
                                     _mm512_loadu_ps(head->value_offsets + v * LANES));
    }
}

AVX512 void avx512_byte_attention_weights(tensor *out, int thread, int threads, void *head_number) {
    write_attention_weights(out, thread, threads, (intptr_t)head_number, weigh);
}
#endif
