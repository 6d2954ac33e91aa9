/* Attention filtering and dynamic time warping.
 *
 * Matrices are row-major, with a row per token and a column per audio frame. The caller owns all
 * memory. The functions keep no state, so any number of threads may call them.
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "export.h"

/* Scales each head's columns to unit length, and adds the heads up by weight.
 *
 * `floor_` is added to each column's length, so that frames which no token attends to stay
 * faint. Returns false if out of memory.
 */
WORDCUE_API bool wordcue_filter_attention(const float *heads, const float *weights, int head_count,
                                          int rows, int frames, float floor_, float *scores) {
    float *scale = malloc((size_t)frames * sizeof *scale);
    if (!scale) return false;
    memset(scores, 0, (size_t)rows * frames * sizeof *scores);
    for (int h = 0; h < head_count; h++) {
        const float *head = heads + (size_t)h * rows * frames;
        memset(scale, 0, (size_t)frames * sizeof *scale);
        for (int r = 0; r < rows; r++) {
            const float *row = head + (size_t)r * frames;
            for (int t = 0; t < frames; t++) scale[t] += row[t] * row[t];
        }
        for (int t = 0; t < frames; t++) scale[t] = weights[h] / (sqrtf(scale[t]) + floor_);
        for (int r = 0; r < rows; r++) {
            const float *row = head + (size_t)r * frames;
            float *sum = scores + (size_t)r * frames;
            for (int t = 0; t < frames; t++) sum[t] += row[t] * scale[t];
        }
    }
    free(scale);
    return true;
}

/* Gives each frame to one row, in order, so that the frames' scores have the highest sum.
 *
 * A row that gets no frame costs its `skip_costs` entry. `entries` receives each row's first
 * frame; a row without frames has the same entry as the next. Returns false if out of memory.
 */
WORDCUE_API bool wordcue_warp(const float *scores, const float *skip_costs, int rows, int frames,
                              int32_t *entries) {
    enum { STAYED, ENTERED, SKIPPED };
    const size_t width = (size_t)frames + 1;
    /* best[t]: the highest sum for the rows so far over the first t frames. */
    double *best = malloc(width * sizeof *best);
    uint8_t *moves = malloc((size_t)rows * width);
    if (!best || !moves) {
        free(best);
        free(moves);
        return false;
    }
    best[0] = 0;
    for (size_t t = 1; t < width; t++) best[t] = -INFINITY;

    for (int r = 0; r < rows; r++) {
        const float *row = scores + (size_t)r * frames;
        uint8_t *move = moves + r * width;
        double inside = -INFINITY, before = best[0];
        best[0] -= skip_costs[r];
        move[0] = SKIPPED;
        for (size_t t = 1; t < width; t++) {
            move[t] = before >= inside ? ENTERED : STAYED;
            inside = (before >= inside ? before : inside) + row[t - 1];
            before = best[t];
            const double skipped = before - skip_costs[r];
            if (skipped > inside) move[t] |= SKIPPED;
            best[t] = skipped > inside ? skipped : inside;
        }
    }

    int t = frames;
    for (int r = rows - 1; r >= 0; r--) {
        const uint8_t *move = moves + r * width;
        if (!(move[t] & SKIPPED)) {
            while (t > 1 && !(move[t] & ENTERED)) t--;
            t--;
        }
        entries[r] = t;
    }
    free(best);
    free(moves);
    return true;
}
