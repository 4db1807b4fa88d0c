/* The fast path for primitives whose outputs are dot products:
 *
 *     result[batch][row][column] = sum over k of left[batch][row][k] * right[batch][column][k]
 *
 * Neither factor is ever stored whole. The engine asks the driver for one tile at a time, so
 * broadcasts, windows, groups and dequantization are all a matter of how the driver packs a tile.
 * Of the results it keeps one slab (see checker.h). */
#pragma once

#include "harness/data/buffer_cache.h"
#include "references/common/tile.h"
#include "references/dot_product.h"

/* The most vectors in a tile, and the most terms. Large tiles are packed less often, and these
 * still stay near the core. */
enum { TILE_WIDTH = 384, TILE_LENGTH = 192 };

/* The part of a factor that goes into a tile. */
typedef struct {
    bool is_right;
    int64_t batch;
    int64_t first, first_k; /* `first` is a row if it is the left factor, and else a column */
    int count, length;
} tile_span;

/* Where element first_k + k of vector first + i goes. */
static inline double *tile_at(tile_span span, tile t, int i, int k) {
    return t.at + (span.is_right ? k * t.stride + i : i * t.stride + k);
}

typedef struct {
    int64_t batches, rows, columns, length;
    /* Sets each tile_at() of the span. Called from several threads at once. */
    void (*pack)(const plan *pl, tile_span span, tile out);
    bool wants_squares;           /* if not, those of each dot_product are 0 */
    bool has_independent_factors; /* see tile_product */
    /* The engine's own: the results of the slab `kept`. */
    dot_product *dots;
    slab kept;
} contraction;

/* For a checker's prepare(). `key` is a hash of all that decides the packed values: problems that
 * differ only in layout or post-ops then share the work. False if memory ran out. */
bool contraction_prepare(contraction *c, const plan *pl, uint64_t key, buffer_cache *memory);

/* For prepare_slab(). */
void contraction_prepare_slab(contraction *c, const plan *pl, slab next);

/* For expect(). It is slow, but right, outside the slab that was last prepared. */
void contraction_read(const contraction *c, const plan *pl, chunk part, dot_product *dots);

/* For extra_memory(): that of one contraction, and of the library's copy of the factors. */
double contraction_memory(const plan *pl);
