#pragma once

#include "references/common/interval.h"

#include <stdint.h>

/* What the bounds need to know of a dot product. */
typedef struct {
    double sum;
    double norm; /* the root of the sum of its squared terms */
} dot_product;

dot_product reference_dot(const float *a, const float *b, int64_t length);

/* Of `a` with each of `count` columns of `b`, whose rows are `stride` apart. For short lengths. */
void reference_dot_each(const float *a, const float *b, int64_t stride, int64_t length, int count,
                        dot_product *dots);

/* How a kernel may carry out the dot products of a problem. */
typedef struct {
    int64_t length;
    bool in_integers;    /* accumulated in s32 */
    bool on_grid;        /* all terms are integers, and their sizes add up to at most GRID_LIMIT */
    double sum_roundoff; /* of one addition; above UNIT_ROUNDOFF under a relaxed accumulation */
    double input_roundoff; /* of narrowing one input under an fpmath mode, or 0 */
} reduction;

/* Leaves f32 four bits for the fractions of what is added to the accumulator. */
#define GRID_LIMIT 0x1p19

/* The accumulators as f32. A kernel may start one from the bias or the scaled old dst instead of
 * zero, which enlarges every partial sum: its entry in `starts` is the sum of their sizes. */
void accumulator_intervals(const reduction *how, const dot_product *dots, const double *starts,
                           int count, interval *y);

/* src scale * weight scale * y + bias, in place */
void scale_and_bias_intervals(const double *src_scales, const double *weight_scales,
                              const double *biases, int count, interval *y);
