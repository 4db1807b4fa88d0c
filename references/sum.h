/* The sum primitive: a weighted sum of tensors, element by element. */
#pragma once

#include "references/common/interval.h"

/* The formula. `src` has one element of each input. */
double reference_sum(const double *src, const float *scales, int inputs);

/* The acceptance intervals of `count` elements. Element i of input n is src[n * stride + i]. */
void sum_intervals(const double *src, int stride, const float *scales, int inputs, int count,
                   interval *y);
