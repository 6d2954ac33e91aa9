/* Attention's keys and values in 8 bits, as the AVX2 and AVX-512 kernels both read them.
 *
 * Each channel is stored relative to its own range over the frames. The keys' offsets shift all
 * of a query's scores alike, so they are not kept.
 */
#ifndef WORDCUE_BYTE_MEMORY_H
#define WORDCUE_BYTE_MEMORY_H

#include "kernels.h"

/* More frames than SAFE_FRAMES, weighted in 16 bits, could overflow a 32-bit sum. */
enum { STRIP = 16, HEAD_STRIPS = HEAD / STRIP, SAFE_FRAMES = 512 };

/* A row's weights run between these powers of two: the highest just fits 16 bits, and the lowest
 * keeps results normal, as denormal numbers are slow. */
#define HIGHEST_EXPONENT 14.9999f
#define LOWEST_EXPONENT (-45.0f)

/* A strip is a run of these: for each column, its weights for two neighbouring inputs. */
typedef int8_t strip_row[STRIP][2];

typedef struct {
    float key_scales[HEAD], value_scales[HEAD], value_offsets[HEAD];
    /* The keys as [frame / STRIP][PAIRS], then the values as [HEAD_STRIPS][frame / 2]. */
    strip_row strips[];
} packed_head;

static inline packed_head *head_at(const tensor *memory, int64_t index) {
    return (packed_head *)((char *)memory->data + index * memory->nb[1]);
}

/* Where a head's values begin among its strips, after the keys of `padded` frames. */
static inline int64_t first_value(int64_t padded) { return padded / STRIP * PAIRS; }

operation pack_byte_memory;

/* Weighs the frames for up to TILE_ROWS queries, and gives each row's total. */
typedef void weigher(const float *queries, int64_t width, int64_t rows, const packed_head *head,
                     int64_t frames, float weights[][MAX_FRAMES], float *totals);

/* The attention_weights operation, inlined so that each set compiles it for its own vectors. */
static inline __attribute__((always_inline)) void write_attention_weights(
    tensor *out, int thread, int threads, int64_t number, weigher *weigh) {
    const int64_t frames = out->ne[0], rows = out->ne[1];
    const int64_t width = out->src[0]->ne[0], tiles = pieces(rows, TILE_ROWS);
    _Alignas(64) float weights[TILE_ROWS][MAX_FRAMES];

    for (int64_t job = thread; job < out->ne[2] * tiles; job += threads) {
        const int64_t item = job / tiles, top = job % tiles * TILE_ROWS;
        const int64_t height = smaller(TILE_ROWS, rows - top), first = item * rows + top;
        float totals[TILE_ROWS];
        weigh((const float *)out->src[0]->data + first * width + number * HEAD, width, height,
              head_at(out->src[1], item * (width / HEAD) + number), frames, weights, totals);
        for (int64_t r = 0; r < height; r++) {
            float *result = (float *)out->data + (first + r) * frames;
            const float inverse = 1 / totals[r];
            for (int64_t t = 0; t < frames; t++) result[t] = weights[r][t] * inverse;
        }
    }
}

#endif
