/* The sum primitive: the formula, its error bound, and a loop over many elements. */
#include "references/sum.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

double reference_sum(const double *src, const float *scales, int inputs) {
    double dst = 0;
    for (int n = 0; n < inputs; n++)
        dst += scales[n] * src[n];
    return dst;
}

/* The bound. A kernel adds the terms in f32, in any order. Let `size` be the sum of their absolute
 * values, which no partial sum can exceed.
 *
 * If every term is a multiple of the f32 ULP at `size`, then so is every partial sum. Nothing is
 * rounded, and the result must be exact. */
static inline bool is_exact_term(double src, double scale, double size) {
    double term = scale * src, ulp = larger(binade(size) * 0x1p-23, FLT_MIN);
    return fits_f32(src) & (to_multiple(term, ulp) == term);
}

/* Otherwise the worst case is one rounding of `size` for reading s32 inputs as f32, one for all the
 * products, and one for each addition. In a long sum the additions round independently, with a
 * standard deviation of at most sqrt(inputs / 3) roundings together, and 4 sqrt(inputs) is seven of
 * those. Each term may also be flushed to zero if it is a denormal. */
static inline interval sum_interval(double dst, double size, int inputs, bool is_exact) {
    double additions = inputs <= 17 ? inputs - 1 : 4 * sqrt(inputs);
    double error = rounding_error(size, 2 + additions) + inputs * (double)FLT_MIN;
    return either(size <= FLT_MAX, around(dst, is_exact ? 0 : error), anything());
}

/* The fast path: the same for a block of elements, with the loop over them innermost. */

enum { BLOCK = 64 };

VECTORIZED static void sum_block(const double *src, ptrdiff_t stride, const float *scales,
                                 int inputs, int count, interval *y) {
    double dst[BLOCK] = {0}, size[BLOCK] = {0}, inexact[BLOCK] = {0};
    for (int n = 0; n < inputs; n++)
        for (int i = 0; i < count; i++) {
            double term = scales[n] * src[n * stride + i];
            dst[i] += term;
            size[i] += fabs(term);
        }
    for (int n = 0; n < inputs; n++)
        for (int i = 0; i < count; i++)
            inexact[i] += is_exact_term(src[n * stride + i], scales[n], size[i]) ? 0.0 : 1.0;
    for (int i = 0; i < count; i++)
        y[i] = sum_interval(dst[i], size[i], inputs, inexact[i] == 0);
}

void sum_intervals(const double *src, int stride, const float *scales, int inputs, int count,
                   interval *y) {
    for (int first = 0; first < count; first += BLOCK)
        sum_block(src + first, stride, scales, inputs,
                  count - first < BLOCK ? count - first : BLOCK, y + first);
}
