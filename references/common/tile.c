/* Multiplies two tiles in blocks of results that stay in vector registers. This file alone is
 * compiled with fused multiply-adds, which double its speed, and change no exact product. */
#include "references/common/tile.h"

#include "references/common/interval.h"
#include "references/common/vectorize.h"

#include <glib.h>

/* A block has two vectors of results in each of six rows. That fills AVX2's 16 registers. */
enum { BLOCK_ROWS = 6, VECTOR_BYTES = 32, BLOCK_FLOATS = 2 * VECTOR_BYTES / sizeof(float) };

typedef double doubles __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(double))));
typedef float floats __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(float))));

static int64_t rounded_up(int64_t size, int64_t step) { return (size + step - 1) / step * step; }

/* Whole blocks fit in a row. An odd number of cache lines spreads the rows over all the sets of the
 * CPU's cache. */
static int64_t stride_for(int size) { return rounded_up(size, BLOCK_FLOATS) | BLOCK_FLOATS; }

tile_product tile_product_new(int rows, int columns, int length, bool wants_squares) {
    tile_product p = {rows, columns, .left.stride = stride_for(length)};
    p.right.stride = p.sums.stride = p.squares.stride = stride_for(columns);
    size_t height = (size_t)rounded_up(rows, BLOCK_ROWS), left = height * (size_t)p.left.stride;
    size_t right = (size_t)(length * p.right.stride), results = height * (size_t)p.sums.stride;
    size_t count = left + right + (wants_squares ? 2 : 1) * results;
    p.left.at = g_malloc(count * sizeof(double) + (left + right) * sizeof(float));
    memset(p.left.at, 0, count * sizeof(double));
    p.right.at = p.left.at + left;
    p.sums.at = p.right.at + right;
    p.squares.at = wants_squares ? p.sums.at + results : NULL;
    p.narrow_left = (float *)(p.left.at + count);
    p.narrow_right = p.narrow_left + left;
    return p;
}

void tile_product_free(tile_product *p) { g_free(p->left.at); }

/* Adds to the vectors sums[i][0] and sums[i][1] the products of row i of `a`, for `height` rows,
 * with the first columns of `b`. */
#define ACCUMULATE(vector, sums, a, b)                                                             \
    for (int k = 0; k < length; k++) {                                                             \
        const vector *row = (const vector *)((b) + k * p.right.stride);                            \
        _Pragma("GCC unroll 6") for (int i = 0; i < height; i++) {                                 \
            (sums)[i][0] += (a)[i * p.left.stride + k] * row[0];                                   \
            (sums)[i][1] += (a)[i * p.left.stride + k] * row[1];                                   \
        }                                                                                          \
    }

/* `height` is a constant wherever these two are called. */

static inline __attribute__((always_inline)) void
double_block(tile_product p, int height, int first_row, int column, int length) {
    doubles sums[BLOCK_ROWS][2];
    double *out = p.sums.at + first_row * p.sums.stride + column;
#pragma GCC unroll 12
    for (int i = 0; i < 2 * height; i++)
        sums[i / 2][i % 2] = ((doubles *)(out + i / 2 * p.sums.stride))[i % 2];
    ACCUMULATE(doubles, sums, p.left.at + first_row * p.left.stride, p.right.at + column)
#pragma GCC unroll 12
    for (int i = 0; i < 2 * height; i++)
        ((doubles *)(out + i / 2 * p.sums.stride))[i % 2] = sums[i / 2][i % 2];
}

static inline __attribute__((always_inline)) void
float_block(tile_product p, int height, int first_row, int column, int length, tile results) {
    floats sums[BLOCK_ROWS][2] = {0};
    ACCUMULATE(floats, sums, p.narrow_left + first_row * p.left.stride, p.narrow_right + column)
#pragma GCC unroll 6
    for (int i = 0; i < height; i++) {
        float row[BLOCK_FLOATS];
        *(floats *)row = sums[i][0];
        *((floats *)row + 1) = sums[i][1];
        for (int j = 0; j < BLOCK_FLOATS; j++)
            results.at[(first_row + i) * results.stride + column + j] += row[j];
    }
}

/* A single row is common in language models, and would waste five sixths of a block. */

FUSED static void multiply_doubles(tile_product p, int length) {
    for (int column = 0; column < p.columns; column += BLOCK_FLOATS / 2)
        for (int first = 0; first < p.rows; first += BLOCK_ROWS)
            if (first + 1 == p.rows)
                double_block(p, 1, first, column, length);
            else
                double_block(p, BLOCK_ROWS, first, column, length);
}

FUSED static void multiply_floats(tile_product p, int length, tile results) {
    for (int column = 0; column < p.columns; column += BLOCK_FLOATS)
        for (int first = 0; first < p.rows; first += BLOCK_ROWS)
            if (first + 1 == p.rows)
                float_block(p, 1, first, column, length, results);
            else
                float_block(p, BLOCK_ROWS, first, column, length, results);
}

/* Returns the largest size among the values if all are integers, and else infinity. */
VECTORIZED static double narrow(const double *values, int64_t count, float *restrict narrowed) {
    int32_t largest = 0, fractions = 0;
    for (int64_t i = 0; i < count; i++) {
        int32_t size = (int32_t)smaller(fabs(values[i]), 0x1p24);
        narrowed[i] = (float)values[i];
        fractions |= size != fabs(values[i]);
        largest = MAX(largest, size);
    }
    return fractions ? INFINITY : (double)largest;
}

VECTORIZED static void narrow_squares(const double *values, int64_t count,
                                      float *restrict squares) {
    for (int64_t i = 0; i < count; i++)
        squares[i] = (float)(values[i] * values[i]);
}

void multiply_tiles(tile_product *p, int length) {
    int64_t left = rounded_up(p->rows, BLOCK_ROWS) * p->left.stride;
    int64_t right = length * p->right.stride;
    /* Floats are twice as fast as doubles, and add integers exactly up to 2^24. */
    double largest = narrow(p->left.at, left, p->narrow_left);
    if (largest < INFINITY &&
        largest * narrow(p->right.at, right, p->narrow_right) * length <= 0x1p24)
        multiply_floats(*p, length, p->sums);
    else
        multiply_doubles(*p, length);
    if (!p->squares.at)
        return;
    narrow_squares(p->left.at, left, p->narrow_left);
    narrow_squares(p->right.at, right, p->narrow_right);
    multiply_floats(*p, length, p->squares);
}
