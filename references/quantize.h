#pragma once

#include "references/common/interval.h"

/* An entry for each element. The last two are of the sum post-op, and 0 without one. */
typedef struct {
    const double *src, *src_zero_points, *src_scales, *old_dst, *dst_scales, *dst_zero_points;
    double sum_scale, sum_zero_point;
} quantize_arrays;

/* (src_scale * (src - src_zero_point) + sum_scale * old_dst) / dst_scale + dst_zero_point */
void quantize_intervals(const quantize_arrays *in, int count, interval *y);

/* What that comes to without scales, zero points or a sum. */
void conversion_intervals(const double *src, int count, interval *y);
