/* Unmasked attention with 8-bit keys and values. See kernels.h for the contract. */
#include "kernels.h"

#ifdef WORDCUE_KERNELS
#include "avx2.h"

typedef struct {
    __m256 middles[HEAD / LANES], scales[HEAD / LANES], inverses[HEAD / LANES];
} ranges;

static AVX2 void measure(const float *x, int64_t width, int64_t frames, ranges *found) {
    __m256 low[HEAD / LANES], high[HEAD / LANES];
    UNROLL for (int v = 0; v < HEAD / LANES; v++) low[v] = high[v] = _mm256_loadu_ps(x + v * LANES);
    for (int64_t t = 1; t < frames; t++)
        UNROLL for (int v = 0; v < HEAD / LANES; v++) {
            const __m256 next = _mm256_loadu_ps(x + t * width + v * LANES);
            low[v] = _mm256_min_ps(low[v], next);
            high[v] = _mm256_max_ps(high[v], next);
        }
    for (int v = 0; v < HEAD / LANES; v++) {
        found->middles[v] = (low[v] + high[v]) / 2.0f;
        found->scales[v] = (high[v] - low[v] + 1e-6f) / (2.0f * INT8_MAX);
        found->inverses[v] = 1.0f / found->scales[v];
    }
}

/* Rounds one strip's worth of a frame's channels. */
INLINE __m128i round_channels(const float *frame, int strip, const ranges *range) {
    const int v = strip * TILE_VECTORS;
    return to_bytes((_mm256_loadu_ps(frame + v * LANES) - range->middles[v]) * range->inverses[v],
                    (_mm256_loadu_ps(frame + (v + 1) * LANES) - range->middles[v + 1]) * range->inverses[v + 1]);
}

AVX2 void pack_byte_memory(tensor *out, int thread, int threads, void *unused) {
    (void)unused;
    const tensor *keys = out->src[0], *memory = out->src[2] ? out->src[2] : out;
    const int64_t width = keys->ne[0], frames = keys->ne[1], heads = width / HEAD;
    const int64_t padded = pieces(frames, PANEL) * PANEL;

    for (int64_t job = thread; job < heads * keys->ne[2]; job += threads) {
        const int64_t first = job / heads * frames * width + job % heads * HEAD;
        const float *k = (const float *)keys->data + first, *v = (const float *)out->src[1]->data + first;
        packed_head *head = head_at(memory, job);
        ranges range;
        /* The padding repeats the last frame. It gets no weight. */
        measure(k, width, frames, &range);
        memcpy(head->key_scales, range.scales, sizeof range.scales);
        for (int64_t t = 0; t < padded; t++)
            for (int s = 0; s < HEAD_STRIPS; s++)
                store_column(head->strips + t / STRIP * PAIRS + s * STRIP / 2, t % STRIP,
                             round_channels(k + smaller(t, frames - 1) * width, s, &range));

        measure(v, width, frames, &range);
        memcpy(head->value_scales, range.scales, sizeof range.scales);
        memcpy(head->value_offsets, range.middles, sizeof range.middles);
        strip_row *values = head->strips + first_value(padded);
        for (int64_t t = 0; t < padded; t += 2)
            for (int s = 0; s < HEAD_STRIPS; s++) {
                const __m128i even = round_channels(v + smaller(t, frames - 1) * width, s, &range);
                const __m128i odd = round_channels(v + smaller(t + 1, frames - 1) * width, s, &range);
                _mm256_storeu_si256((__m256i *)values[(s * padded + t) / 2],
                                    _mm256_set_m128i(_mm_unpackhi_epi8(even, odd), _mm_unpacklo_epi8(even, odd)));
            }
    }
}

INLINE void score_tile(const int rows, const int16_t *queries, const strip_row *keys, int64_t frames,
                       float scores[][MAX_FRAMES]) {
    for (int64_t t = 0; t < frames; t += STRIP) {
        __m256i sums[TILE_ROWS][TILE_VECTORS];
        multiply_strip(rows, queries, HEAD, keys + t / STRIP * PAIRS, PAIRS, sums);
        UNROLL for (int r = 0; r < rows; r++)
            UNROLL for (int v = 0; v < TILE_VECTORS; v++)
                _mm256_store_ps(scores[r] + t + v * LANES, _mm256_cvtepi32_ps(sums[r][v]));
    }
}

/* Weighs the frames for up to TILE_ROWS queries. Each row's highest weight is INT16_MAX. */
static AVX2 void weigh(const float *queries, int64_t width, int64_t rows, const packed_head *head,
                       int64_t frames, float weights[][MAX_FRAMES], float *totals) {
    int16_t shorts[TILE_ROWS][HEAD];
    float scales[TILE_ROWS];
    for (int64_t r = 0; r < rows; r++) {
        float scaled[HEAD];
        for (int d = 0; d < HEAD; d++) scaled[d] = queries[r * width + d] * head->key_scales[d];
        scales[r] = round_to_shorts(scaled, HEAD, shorts[r]) * SCORE_SCALE;
    }
    FOR_TILE_ROWS(rows, score_tile, shorts[0], head->strips, frames, weights);

    const int64_t padded = pieces(frames, PANEL) * PANEL;
    for (int64_t r = 0; r < rows; r++) {
        float *row = weights[r];
        for (int64_t t = frames; t < padded; t++) row[t] = -1e30f;
        __m256 low = _mm256_load_ps(row), high = low, total = _mm256_setzero_ps();
        for (int64_t t = 0; t < padded; t += STRIP) {
            low = _mm256_max_ps(low, _mm256_load_ps(row + t));
            high = _mm256_max_ps(high, _mm256_load_ps(row + t + LANES));
        }
        const __m256 scale = _mm256_set1_ps(scales[r]);
        const __m256 shift = HIGHEST_EXPONENT - largest_lane(_mm256_max_ps(low, high)) * scale;
        UNROLL for (int64_t t = 0; t < padded; t += LANES) {
            const __m256 exponent = _mm256_fmadd_ps(_mm256_load_ps(row + t), scale, shift);
            const __m256 weight = power_of_two(_mm256_max_ps(exponent, _mm256_set1_ps(LOWEST_EXPONENT)));
            _mm256_store_ps(row + t, weight);
            total += weight;
        }
        totals[r] = 0;
        for (int lane = 0; lane < LANES; lane++) totals[r] += total[lane];
    }
}

INLINE void mix_tile(const int rows, const int16_t *weights, const strip_row *values, int64_t padded,
                     float mixed[][HEAD]) {
    for (int s = 0; s < HEAD_STRIPS; s++)
        for (int64_t t = 0; t < padded; t += SAFE_FRAMES) {
            __m256i sums[TILE_ROWS][TILE_VECTORS];
            multiply_strip(rows, weights + t, MAX_FRAMES, values + (s * padded + t) / 2,
                           smaller(SAFE_FRAMES, padded - t) / 2, sums);
            UNROLL for (int r = 0; r < rows; r++)
                UNROLL for (int v = 0; v < TILE_VECTORS; v++) {
                    float *at = mixed[r] + s * STRIP + v * LANES;
                    _mm256_storeu_ps(at, _mm256_loadu_ps(at) + _mm256_cvtepi32_ps(sums[r][v]));
                }
        }
}

AVX2 void avx2_attend(tensor *out, int thread, int threads, void *frame_count) {
    const int64_t frames = (intptr_t)frame_count, padded = pieces(frames, PANEL) * PANEL;
    const int64_t width = out->ne[0], jobs = tile_count(out);
    _Alignas(32) float weights[TILE_ROWS][MAX_FRAMES];
    _Alignas(32) int16_t shorts[TILE_ROWS][MAX_FRAMES];

    for (int64_t job = jobs * thread / threads; job < jobs * (thread + 1) / threads; job++) {
        const query_tile tile = tile_at(out, job);
        const int64_t height = tile.height, first = tile.first;
        const packed_head *head = head_at(out->src[1], tile.head);
        float totals[TILE_ROWS], mixed[TILE_ROWS][HEAD] = {{0}};
        weigh((const float *)out->src[0]->data + first, width, height, head, frames, weights, totals);
        for (int64_t r = 0; r < height; r++)
            for (int64_t t = 0; t < padded; t += STRIP)
                _mm256_store_si256((__m256i *)(shorts[r] + t),
                                   to_shorts(_mm256_load_ps(weights[r] + t), _mm256_load_ps(weights[r] + t + LANES)));
        FOR_TILE_ROWS(height, mix_tile, shorts[0], head->strips + first_value(padded), padded, mixed);
        float *result = (float *)out->data + first;
        for (int64_t r = 0; r < height; r++)
            for (int d = 0; d < HEAD; d++)
                result[r * width + d] = mixed[r][d] * head->value_scales[d] / totals[r] + head->value_offsets[d];
    }
}

AVX2 void avx2_attention_weights(tensor *out, int thread, int threads, void *head_number) {
    write_attention_weights(out, thread, threads, (intptr_t)head_number, weigh);
}
#endif
