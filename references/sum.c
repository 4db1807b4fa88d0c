#include "references/sum.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

enum { BLOCK = 64 };

VECTORIZED static void sum_block(const double *values, ptrdiff_t stride, const float *scales,
                                 int inputs, int count, interval *y) {
    double total[BLOCK] = {0}, size[BLOCK] = {0}, inexact[BLOCK] = {0};
    for (int n = 0; n < inputs; n++)
        for (int i = 0; i < count; i++) {
            double term = scales[n] * values[n * stride + i];
            total[i] += term;
            size[i] += fabs(term);
        }

    /* No partial sum exceeds `size`. If every term is a multiple of the f32 step at `size`, so is
     * every partial sum, in any order, and none is rounded. */
    for (int n = 0; n < inputs; n++)
        for (int i = 0; i < count; i++) {
            double value = values[n * stride + i], term = scales[n] * value;
            double step = larger(binade(size[i]) * 0x1p-23, FLT_MIN);
            inexact[i] += (fits_f32(value) & (to_multiple(term, step) == term)) ? 0.0 : 1.0;
        }

    /* At worst: one rounding of `size` for reading s32 inputs, one for the products, and one for
     * each addition. Those of the additions are independent, with a standard deviation of at most
     * sqrt(inputs / 3) roundings together; 4 sqrt(inputs) is seven of those. */
    double additions = inputs <= 17 ? inputs - 1 : 4 * sqrt(inputs);
    for (int i = 0; i < count; i++) {
        double error = rounding_error(size[i], 2 + additions) + inputs * (double)FLT_MIN;
        y[i] = either(size[i] <= FLT_MAX, around(total[i], inexact[i] > 0 ? error : 0), anything());
    }
}

void sum_intervals(const double *values, int stride, const float *scales, int inputs, int count,
                   interval *y) {
    for (int first = 0; first < count; first += BLOCK)
        sum_block(values + first, stride, scales, inputs,
                  count - first < BLOCK ? count - first : BLOCK, y + first);
}
