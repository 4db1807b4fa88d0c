#pragma once

#include "references/common/interval.h"

/* For each of `count` elements, the sum of scales[n] * values[n * stride], accumulated in f32 in
 * any order. */
void sum_intervals(const double *values, int stride, const float *scales, int inputs, int count,
                   interval *y);
