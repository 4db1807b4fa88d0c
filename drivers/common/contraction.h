/* All the dot products of the rows of one matrix with the rows of another. */
#pragma once

#include "harness/data/buffer_cache.h"
#include "references/inner_product.h"

/* A tensor seen as a matrix: its first dim by all the others. */
typedef struct {
    const operand *source;
    const operand *zero_points; /* to subtract, or NULL */
    bool transposed;
} matrix;

typedef struct {
    int64_t columns, length;
    const float *left, *right; /* `right` is transposed unless they are kept */
    const dot_product *kept;   /* NULL where they are cheaper to work out than to keep */
} product;

/* Problems that differ only in layout or post-ops share the work. False if memory ran out. */
bool product_prepare(product *p, matrix left, matrix right, buffer_cache *memory);

/* `part` runs over a matrix with a row for each of `left` and a column for each of `right`. */
void product_read(const product *p, chunk part, dot_product *dots);

/* A checker's extra_memory(), if it prepares a product of the plan's reduced operands. */
double contraction_memory(const plan *pl);

/* The sums down part of the columns of a 2-D tensor. */
void column_sums(const operand *source, chunk part, dot_product *sums);
