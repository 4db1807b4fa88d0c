/* The fast path's inner loops for dot products: one tile of a matrix times one tile of another. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Row-major: element [i][j] is at[i * stride + j]. */
typedef struct {
    double *at;
    int64_t stride;
} tile;

/* The caller fills the two factors, and the results grow by their product. */
typedef struct {
    int rows, columns;
    tile left;    /* rows by length */
    tile right;   /* length by columns */
    tile sums;    /* rows by columns */
    tile squares; /* likewise, the sums of the squares of the terms; `at` is NULL if not wanted */
    /* No term is likelier than another to have large elements in both factors. The squares of a
     * long tile are then estimated, to a few percent, from those of each factor alone. */
    bool has_independent_factors;
    /* Working memory. */
    float *narrow_left, *narrow_right;
    double *spare_row;
} tile_product;

/* A product with results of zero, and room for factors of up to `length` terms. It lies in the
 * caller's memory, which must have this many bytes. */
size_t tile_product_bytes(int rows, int columns, int length, bool wants_squares);
tile_product tile_product_in(double *memory, int rows, int columns, int length, bool wants_squares);

/* Adds `length` terms to each result. If each term is exact in a double, as the product of two f32s
 * is, a sum has the bits of a plain loop on any CPU. The squares serve only the error bound, and
 * have about five digits unless they are estimated. */
void multiply_tiles(tile_product *p, int length);
