/* Operators that are stated in ranges. An integer q of a tensor stands for q * step, and the step
 * follows from the tensor's range. docs/ranges.md has the formulas and the bounds. */
#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

typedef struct {
    double min, max;
} range;

/* max(|min|, |max|) */
factor range_radius(range r);

/* The radius over 127 or 127.5 (the convention) for s8, 128 more for u8, and 2^31 for s32. It is 1
 * for a float type. A radius of 0 counts as 1, since the tensor then holds only zeros. */
factor range_step(qb_type type, factor radius, double convention);

/* The product of two steps. It is exact only if both are powers of two. */
factor step_product(factor a, factor b);

/* x, which counts steps of `from`, in steps of `to`. */
interval rescaled(interval x, factor from, factor to);

/* A u8 that is added to an s8 may be halved into an s8 first, which loses its last bit. */
interval halved_interval(double q);

/* The step of one channel of weights. It grows where the bias would pass 2^30 accumulator steps. */
factor channel_step(double radius, double bias, factor src_step, double convention);

/* The s8 values that a weight may be quantized to. */
interval quantized_weight(double weight, factor step);

/* The accumulator plus the bias, in steps of `to`. The bias is first made a whole number of
 * accumulator steps, by truncating or by rounding. */
interval biased_accumulator(interval accumulator, factor accumulator_step, double bias,
                            factor bias_step, factor to);
