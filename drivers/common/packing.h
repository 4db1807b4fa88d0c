/* Packs the tiles of a contraction from tensors in any layout. */
#pragma once

#include "drivers/common/contraction.h"

/* A box within a tensor, taken as a factor. Some of its dims count the vectors, and others the
 * terms of each, both in row-major order. Along the rest it stays at its origin. */
typedef struct {
    const operand *source;
    const operand *zero_points, *scales; /* to apply to each element, or NULL */
    int vector_dims, term_dims;          /* masks */
    int64_t origin[QB_MAX_RANK], extent[QB_MAX_RANK];
} factor_box;

enum { FIRST_DIM = 1, LATER_DIMS = EVERY_DIM - 1 };

/* All of an operand, with those of its zero points and scales that are `is_reduced`. */
factor_box whole_factor(const plan *pl, const operand *source, int vector_dims, int term_dims);

/* A contraction's pack(), once the box of the span's batch is known. */
void pack_box(const factor_box *box, tile_span span, tile out);

/* NULL unless the operand has one that belongs inside the sum. `role` is QB_SCALES or
 * QB_ZERO_POINTS. */
const operand *inner_quantizer(const plan *pl, qb_role role, qb_role of);
