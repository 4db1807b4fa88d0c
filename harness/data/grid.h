/* Reading and writing a grid of elements, in the order that suits their memory.
 *
 * An element's offset is a sum with one step for each dim. So if some dims count the rows of a grid
 * and others its columns, two short lists give the offsets of all its elements. Going row by row,
 * as elements.h does, would touch a new cache line with each element of a transposed tensor. */
#pragma once

#include "harness/data/checker.h"
#include "harness/problem/layout.h"

/* Element [r][c] is at the offset base + rows[r] + columns[c]. There are at most CHUNK of each. */
typedef struct {
    int64_t base;
    const int64_t *rows, *columns;
    int height, width;
} grid;

/* What index `index` along a dim of `over` adds to the offset of an element of `t`, which has the
 * same rank, and is broadcast as in read_codes(). */
static inline int64_t broadcast_step(const qb_tensor *t, const qb_tensor *over, int dim,
                                     int64_t index) {
    if (t->dims[dim] != over->dims[dim])
        index = t->dims[dim] == 1 ? 0 : quotient(index, over->dims[dim] / t->dims[dim]);
    return layout_step(&t->layout, dim, index);
}

/* Sets values[r * row_stride + c * column_stride] to what element [r][c] was before the kernel ran.
 */
void read_grid(const operand *o, grid g, double *values, int64_t row_stride, int64_t column_stride);

/* From codes[r * g.width + c], one column after the other. */
void write_grid(const qb_tensor *t, void *data, grid g, const uint32_t *codes);
