/* The formulas around a dot product, and then their error bounds. The fast path for the sums is in
 * drivers/common/contraction.c. */
#include "references/dot_product.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

double reference_factor(const layer_inputs *in, qb_role tensor, int64_t index) {
    return (in->at(in->tensors, tensor, index) - in->zero_point(in->tensors, tensor, index)) *
           in->inner_scale(in->tensors, tensor, index);
}

double reference_dst(const layer_inputs *in, double sum) {
    /* The epilogue is post_ops(x) / dst_scale + dst_zero_point. */
    return reference_epilogue(&in->epilogue, in->src_scale * in->weight_scale * sum + in->bias);
}

double reference_diff_bias(const layer_inputs *in, int64_t mb, int64_t channels, int64_t positions,
                           int64_t channel) {
    double sum = 0;
    for (int64_t n = 0; n < mb; n++)
        for (int64_t o = 0; o < positions; o++)
            sum += in->at(in->tensors, QB_DIFF_DST, (n * channels + channel) * positions + o);
    return sum;
}

/* The bound of a float accumulator. Let it have K terms with the sum D, let N be the root of the
 * sum of their squares, and u the relative error of one addition. The smaller of two bounds holds:
 *
 * - No partial sum exceeds the sum of the terms' sizes, which is at most sqrt(K) N. At worst each
 * of the K steps rounds that much, which gives K u sqrt(K) N. This is the tighter one for a short
 * sum.
 * - The data gives the terms random signs, so in any order the partial sums stay near |D| + 2 N.
 *   The K roundings are independent, so together they grow with sqrt(K), and the bound is
 *   2 sqrt(K) u (|D| + 2 N).
 *
 * Narrowing both inputs moves each term by at most two roundings. Together they come to that share
 * of sqrt(K) N at worst, and, being independent, of 3 N in a long sum. Each term may also be
 * flushed to zero if it is a denormal. */
static inline double accumulator_error(accumulator_spec how, dot_product dot, double start) {
    double length = (double)how.length, root = sqrt(length), norm = sqrt(dot.squares);
    double partial = fabs(dot.sum) + 2 * norm + start, all_sizes = root * norm;
    double additions = how.sum_roundoff * smaller(2 * root * partial, length * (all_sizes + start));
    return additions + (2 * how.input_roundoff * smaller(all_sizes, 3 * norm) + length * FLT_MIN +
                        how.least_error);
}

/* An s32 accumulator is exact unless it overflows, and is rounded once on its way to f32. A float
 * one is exact on exact data, if what it starts from is a small multiple of 1/16. */
VECTORIZED static void accumulator_loop(accumulator_spec how, const dot_product *dots,
                                        const double *starts, int count, interval *restrict y) {
    bool strict = how.sum_roundoff <= UNIT_ROUNDOFF;
    if (how.in_integers && strict) {
        for (int i = 0; i < count; i++)
            y[i] = either(fabs(dots[i].sum) > INT32_MAX, anything(),
                          widened(rounded(exactly(dots[i].sum)), how.least_error));
        return;
    }
    double max_exact_start = how.is_exact_data && strict ? MAX_EXACT_SUM : -1;
    for (int i = 0; i < count; i++) {
        double start = starts[i], error = accumulator_error(how, dots[i], start);
        bool is_exact = (start <= max_exact_start) & (to_multiple(start, 0x1p-4) == start);
        y[i] = around(dots[i].sum, is_exact ? 0 : error);
    }
}

void accumulator_intervals(const accumulator_spec *how, const dot_product *dots,
                           const double *starts, int count, interval *y) {
    accumulator_loop(*how, dots, starts, count, y);
}

static inline interval scaled_and_biased(interval accumulator, factor scale, double bias) {
    interval x = added(multiplied(accumulator, scale), rounded(exactly(bias)));
    /* oneDNN 2.x scales the bias too, so it is handed bias / scale. That costs a division, and the
     * roundings of the scale then fall on both terms. */
    bool divides_exactly =
        (bias == 0) | (scale.value == 1) | ((scale.roundings == 0) & is_power_of_two(scale.value));
    double error =
        rounding_error(fabs(bias), 2 + scale.roundings) + rounding_error(magnitude(x), 1);
    return widened(x, divides_exactly ? 0 : error);
}

VECTORIZED static void scale_and_bias_loop(const double *src_scales, const double *weight_scales,
                                           const double *biases, int count, interval *restrict y) {
    for (int i = 0; i < count; i++)
        y[i] = scaled_and_biased(y[i], factor_of(src_scales[i], weight_scales[i], 1), biases[i]);
}

void scale_and_bias_intervals(const double *src_scales, const double *weight_scales,
                              const double *biases, int count, interval *y) {
    scale_and_bias_loop(src_scales, weight_scales, biases, count, y);
}

VECTORIZED static void bias_loop(const double *biases, int count, interval *restrict y) {
    for (int i = 0; i < count; i++)
        y[i] = added(y[i], rounded(exactly(biases[i])));
}

void bias_intervals(const double *biases, int count, interval *y) { bias_loop(biases, count, y); }
