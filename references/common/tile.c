/* Multiplies two tiles in blocks of results that stay in vector registers. This file alone is
 * compiled with fused multiply-adds, which double its speed, and change no exact product. */
#include "references/common/tile.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

/* A block has two vectors of results in each of six rows. That fills AVX2's 16 registers. */
enum { BLOCK_ROWS = 6, VECTOR_BYTES = 32, BLOCK_FLOATS = 2 * VECTOR_BYTES / sizeof(float) };

typedef double doubles __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(double))));
typedef float floats __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(float))));

static int64_t rounded_up(int64_t size, int64_t step) { return (size + step - 1) / step * step; }

/* Whole blocks fit in a row. An odd number of cache lines spreads the rows over all the sets of the
 * CPU's cache. */
static int64_t stride_for(int size) { return rounded_up(size, BLOCK_FLOATS) | BLOCK_FLOATS; }

/* How many elements each part of a product has. */
typedef struct {
    int64_t left, right, results;
} tile_counts;

static tile_counts counts_for(int rows, int columns, int length) {
    int64_t height = rounded_up(rows, BLOCK_ROWS);
    return (tile_counts){height * stride_for(length), length * stride_for(columns),
                         height * stride_for(columns)};
}

size_t tile_product_bytes(int rows, int columns, int length, bool wants_squares) {
    tile_counts n = counts_for(rows, columns, length);
    return (size_t)(n.left + n.right) * (sizeof(double) + sizeof(float)) +
           (size_t)((wants_squares ? 2 : 1) * n.results + columns) * sizeof(double);
}

tile_product tile_product_in(double *memory, int rows, int columns, int length,
                             bool wants_squares) {
    tile_counts n = counts_for(rows, columns, length);
    double *right = memory + n.left, *sums = right + n.right,
           *spare = sums + (wants_squares ? 2 : 1) * n.results;
    float *narrow_left = (float *)(spare + columns);
    int64_t stride = stride_for(columns);
    memset(memory, 0, (size_t)(spare - memory) * sizeof *memory);
    return (tile_product){rows,
                          columns,
                          {memory, stride_for(length)},
                          {right, stride},
                          {sums, stride},
                          {wants_squares ? sums + n.results : NULL, stride},
                          .narrow_left = narrow_left,
                          .narrow_right = narrow_left + n.left,
                          .spare_row = spare};
}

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
    double largest = 0;
#pragma omp simd reduction(max : largest) simdlen(16)
    for (int64_t i = 0; i < count; i++) {
        narrowed[i] = (float)values[i];
        largest =
            larger(to_multiple(values[i], 1) == values[i] ? fabs(values[i]) : INFINITY, largest);
    }
    return largest;
}

VECTORIZED static void narrow_squares(const double *values, int64_t count,
                                      float *restrict squares) {
    for (int64_t i = 0; i < count; i++)
        squares[i] = (float)(values[i] * values[i]);
}

/* For independent factors a and b, the mean of (a b)^2 is that of a^2 times that of b^2. */
VECTORIZED static void estimate_squares(tile_product p, int length) {
    double *restrict of_columns = memset(p.spare_row, 0, (size_t)p.columns * sizeof(double));
    for (int64_t k = 0; k < length; k++)
        for (int j = 0; j < p.columns; j++)
            of_columns[j] +=
                p.right.at[k * p.right.stride + j] * p.right.at[k * p.right.stride + j];
    for (int64_t i = 0; i < p.rows; i++) {
        double of_row = 0;
#pragma omp simd reduction(+ : of_row)
        for (int k = 0; k < length; k++)
            of_row += p.left.at[i * p.left.stride + k] * p.left.at[i * p.left.stride + k];
        of_row /= length;
        for (int j = 0; j < p.columns; j++)
            p.squares.at[i * p.squares.stride + j] += of_row * of_columns[j];
    }
}

/* Floats are twice as fast as doubles, and add integers exactly up to 2^24. It takes a few rows to
 * make up for the conversion. */
static bool narrows_exactly(const tile_product *p, int64_t left, int64_t right, int length) {
    if (p->rows <= 2 * BLOCK_ROWS || p->left.at[0] != floor(p->left.at[0]))
        return false;
    return narrow(p->left.at, left, p->narrow_left) * narrow(p->right.at, right, p->narrow_right) *
               length <=
           0x1p24;
}

void multiply_tiles(tile_product *p, int length) {
    enum { MIN_ESTIMATED_LENGTH = 64 };
    int64_t left = rounded_up(p->rows, BLOCK_ROWS) * p->left.stride;
    int64_t right = length * p->right.stride;
    if (narrows_exactly(p, left, right, length))
        multiply_floats(*p, length, p->sums);
    else
        multiply_doubles(*p, length);
    if (p->squares.at && p->has_independent_factors && length >= MIN_ESTIMATED_LENGTH) {
        estimate_squares(*p, length);
    } else if (p->squares.at) {
        narrow_squares(p->left.at, left, p->narrow_left);
        narrow_squares(p->right.at, right, p->narrow_right);
        multiply_floats(*p, length, p->squares);
    }
}
