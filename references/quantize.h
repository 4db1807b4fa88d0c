/* A conversion between types with scales and zero points, which oneDNN calls a reorder. */
#pragma once

#include "references/common/interval.h"

/* Each array has an entry for each element. Without a sum post-op, sum_scale is 0. */
typedef struct {
    const double *src, *src_zero_points, *src_scales, *old_dst, *dst_scales, *dst_zero_points;
    double sum_scale, sum_zero_point;
} quantize_arrays;

/* The formula, for element i. */
double reference_quantize(const quantize_arrays *in, int i);

/* The acceptance intervals of `count` elements. */
void quantize_intervals(const quantize_arrays *in, int count, interval *y);

/* The same, but quicker, without scales, zero points or a sum. */
void conversion_intervals(const double *src, int count, interval *y);
