/* The parametric ReLU, whose slope below zero is a weight. */
#pragma once

#include "references/common/interval.h"

/* The formulas. The last is for a weight that is broadcast over n elements. */
double reference_prelu(double src, double weight);
double reference_prelu_backward(double src, double weight, double diff_dst);
double reference_prelu_weight_gradient(const double *src, const double *diff_dst, int64_t n);

/* The bound of dst, where `x` is src, or of diff_src, where it is diff_dst. */
void prelu_intervals(const double *src, const double *weights, const double *x, int count,
                     interval *y);

/* From the sum of the n terms, and that of their magnitudes. `step` is that of their grid, or 0. */
interval prelu_weight_gradient_interval(double n, double step, double sum, double size);
