#include "references/inner_product.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

/* Products of floats are exact in double. The order of the sum is left to the compiler: it moves
 * the result by 2^-29 of what the bounds allow, and on exact data not at all. */
VECTORIZED static dot_product dot_rows(const float *a, const float *b, int64_t length) {
    double sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum, squares)
    for (int64_t k = 0; k < length; k++) {
        double term = (double)a[k] * b[k];
        sum += term;
        squares += term * term;
    }
    return (dot_product){sum, sqrt(squares)};
}

dot_product reference_dot(const float *a, const float *b, int64_t length) {
    return dot_rows(a, b, length);
}

VECTORIZED static void dot_columns(const float *a, const float *b, int64_t stride, int64_t length,
                                   int count, dot_product *restrict dots) {
    memset(dots, 0, (size_t)count * sizeof *dots);
    for (int64_t k = 0; k < length; k++)
        for (int i = 0; i < count; i++) {
            double term = (double)a[k] * b[k * stride + i];
            dots[i].sum += term;
            dots[i].norm += term * term;
        }
    for (int i = 0; i < count; i++)
        dots[i] = (dot_product){dots[i].sum, sqrt(dots[i].norm)};
}

void reference_dot_each(const float *a, const float *b, int64_t stride, int64_t length, int count,
                        dot_product *dots) {
    dot_columns(a, b, stride, length, count, dots);
}

VECTORIZED static void accumulate(reduction how, const dot_product *dots, const double *starts,
                                  int count, interval *restrict y) {
    bool strict = how.sum_roundoff <= UNIT_ROUNDOFF;
    if (how.in_integers && strict) {
        for (int i = 0; i < count; i++)
            y[i] = either(fabs(dots[i].sum) > INT32_MAX, anything(), rounded(exactly(dots[i].sum)));
        return;
    }
    double length = (double)how.length, root = sqrt(length);
    double most_exact_start = how.on_grid && strict ? GRID_LIMIT : -1;
    for (int i = 0; i < count; i++) {
        /* The terms have random signs, so in any order the partial sums stay near `partial`. Each
         * of the K additions rounds one of them, independently: the error grows with sqrt(K). A
         * short sum is held to the worst case instead, K roundings of the sum of all sizes. */
        double start = starts[i], norm = dots[i].norm;
        double partial = fabs(dots[i].sum) + 2 * norm + start, all_sizes = root * norm;
        double error = how.sum_roundoff * smaller(2 * root * partial, length * (all_sizes + start));
        /* Narrowing both inputs moves each term by at most two roundings, again independently. */
        error += 2 * how.input_roundoff * smaller(all_sizes, 3 * norm) + length * FLT_MIN;
        bool is_exact = (start <= most_exact_start) & (to_multiple(start, 0x1p-4) == start);
        y[i] = around(dots[i].sum, is_exact ? 0 : error);
    }
}

void accumulator_intervals(const reduction *how, const dot_product *dots, const double *starts,
                           int count, interval *y) {
    accumulate(*how, dots, starts, count, y);
}

static inline interval affine(interval accumulator, factor scale, double bias) {
    interval x = added(multiplied(accumulator, scale), rounded(exactly(bias)));
    /* oneDNN 2.x scales the bias too, so it is handed bias / scale. That costs a division, and the
     * roundings of the scale then fall on both terms. */
    bool divides_exactly =
        (bias == 0) | (scale.value == 1) | ((scale.roundings == 0) & is_power_of_two(scale.value));
    double error =
        rounding_error(fabs(bias), 2 + scale.roundings) + rounding_error(magnitude(x), 1);
    return widened(x, divides_exactly ? 0 : error);
}

VECTORIZED static void affine_all(const double *src_scales, const double *weight_scales,
                                  const double *biases, int count, interval *restrict y) {
    for (int i = 0; i < count; i++)
        y[i] = affine(y[i], factor_of(src_scales[i], weight_scales[i], 1), biases[i]);
}

void scale_and_bias_intervals(const double *src_scales, const double *weight_scales,
                              const double *biases, int count, interval *y) {
    affine_all(src_scales, weight_scales, biases, count, y);
}
