/* Normalization: the formulas, and then their error bounds. */
#include "references/normalization.h"

#include "references/common/types.h"
#include "references/common/vectorize.h"

statistics reference_statistics(normalization how, const double *src, int64_t n) {
    double sum = 0, squares = 0;
    for (int64_t i = 0; i < n; i++)
        sum += src[i];
    double mean = how.is_rms ? 0 : sum / (double)n;
    for (int64_t i = 0; i < n; i++)
        squares += (src[i] - mean) * (src[i] - mean);
    return (statistics){mean, squares / (double)n};
}

static double normalized(normalization how, statistics s, double src) {
    return (src - s.mean) / sqrt(s.variance + how.epsilon);
}

double reference_normalization(normalization how, statistics s, double src, double scale,
                               double shift) {
    double y = scale * normalized(how, s, src) + shift;
    return how.has_relu ? fmax(y, 0) : y;
}

/* Each element of src also acts through the mean and through the variance, unless those are given.
 */
double reference_normalization_backward(normalization how, statistics s, const double *src,
                                        const double *gradients, int64_t n, int64_t i) {
    double through_mean = 0, through_variance = 0;
    for (int64_t k = 0; k < n && !how.has_global_stats; k++) {
        through_mean += how.is_rms ? 0 : gradients[k] / (double)n;
        through_variance += gradients[k] * normalized(how, s, src[k]) / (double)n;
    }
    return (gradients[i] - through_mean - normalized(how, s, src[i]) * through_variance) /
           sqrt(s.variance + how.epsilon);
}

/* The bounds. Below, u is the relative error of one rounding, and a division counts as two, since a
 * kernel may multiply by a reciprocal.
 *
 * A kernel takes two passes. If its mean is off by d, its squared deviations have the mean v + d^2,
 * and each takes three roundings. If the right deviations and their squares are on a grid, d moves
 * the terms by at most 2 d sqrt(v) + d^2 on average, which the additions can double; see
 * sum_roundings(). One pass, as E[x^2] - E[x]^2, would err by u mean^2, which is not allowed. */
statistics_bounds statistics_intervals(normalization how, double n, double step, double sum,
                                       double size, double squares) {
    if (!(squares <= FLT_MAX) || n == 0)
        return (statistics_bounds){anything(), anything()};
    double mean = how.is_rms ? 0 : sum / n, variance = larger(squares / n - mean * mean, 0);
    bool is_on_grid = size <= 0x1p24 * step && variance * n <= 0x1p24 * step * step && step > 0 &&
                      to_multiple(mean, step) == mean;
    double d = how.is_rms
                   ? 0
                   : rounding_error(size / n, is_on_grid ? 0 : n) + rounding_error(fabs(mean), 2);
    double moved = is_on_grid ? 4 * d * sqrt(variance) + 2 * d * d : d * d;
    double error = moved + rounding_error(variance + moved, sum_roundings(n, 3, is_on_grid) + 2);
    return (statistics_bounds){around(mean, d), around(variance, error)};
}

/* The reciprocal of the deviation takes three roundings, and x two more. A kernel may also multiply
 * src and the mean before it subtracts them, which rounds both products. */
void describe_group(normalization how, statistics_bounds s, double *values) {
    double reciprocal = 1 / sqrt(s.variance.value + how.epsilon);
    double most = 1 / sqrt(larger(s.variance.low, 0) + how.epsilon),
           least = 1 / sqrt(s.variance.high + how.epsilon);
    values[MEAN] = s.mean.value;
    values[RECIPROCAL] = reciprocal;
    values[FIXED_ERROR] =
        most * (s.mean.high - s.mean.value + 4 * UNIT_ROUNDOFF * fabs(s.mean.value));
    values[RELATIVE_ERROR] =
        (larger(most - reciprocal, reciprocal - least) + 5 * UNIT_ROUNDOFF * most) / reciprocal;
}

static inline double x_of(const normalization_block *b, int i) {
    return (b->src[i] - b->of_group[MEAN][i]) * b->of_group[RECIPROCAL][i];
}

/* Before any ReLU. The scale and the shift take a rounding each, and the shift one more where it is
 * joined with the mean first. */
static inline interval result(const normalization_block *b, int i) {
    double x = x_of(b, i), product = b->scale[i] * x, y = product + b->shift[i];
    double error = fabs(b->scale[i]) *
                       (b->of_group[FIXED_ERROR][i] + fabs(x) * b->of_group[RELATIVE_ERROR][i]) +
                   rounding_error(fabs(product) + fabs(b->shift[i]) + fabs(y), 1);
    return either(fabs(y) + error <= FLT_MAX, (interval){y, y - error, y + error}, anything());
}

VECTORIZED static void forward_loop(bool has_relu, const normalization_block *b,
                                    interval *restrict y) {
    for (int i = 0; i < b->count; i++) {
        interval x = result(b, i);
        y[i] = either(has_relu & (x.high < INFINITY),
                      (interval){larger(x.value, 0), larger(x.low, 0), larger(x.high, 0)}, x);
    }
}

void normalization_intervals(normalization how, const normalization_block *b, interval *y) {
    forward_loop(how.has_relu, b, y);
}

VECTORIZED static void mask_loop(normalization_block *b) {
    for (int i = 0; i < b->count; i++) {
        interval y = result(b, i);
        b->doubt[i] = ((y.low <= 0) & (y.high > 0)) ? fabs(b->diff_dst[i]) : 0;
        b->diff_dst[i] = y.value > 0 ? b->diff_dst[i] : 0;
    }
}

void mask_gradients(normalization how, normalization_block *b) {
    if (how.has_relu)
        mask_loop(b);
    else
        memset(b->doubt, 0, (size_t)b->count * sizeof *b->doubt);
}

VECTORIZED static void term_loop(gradient_terms kind, double roundings,
                                 const normalization_block *b, double *restrict terms,
                                 double *restrict errors) {
    for (int i = 0; i < b->count; i++) {
        double x = x_of(b, i), scale = b->scale[i];
        double by = (kind.is_scaled ? scale : 1) * (kind.is_product ? x : 1);
        terms[i] = b->diff_dst[i] * by;
        errors[i] = roundings * UNIT_ROUNDOFF * fabs(terms[i]) + 2 * b->doubt[i] * fabs(by);
    }
}

/* Backward, the statistics are inputs, so x has only its five roundings. */
void list_gradient_terms(gradient_terms kind, const normalization_block *b, double *terms,
                         double *errors) {
    double term_roundings = kind.is_scaled + 6 * kind.is_product;
    term_loop(kind, sum_roundings(kind.n, term_roundings, kind.is_on_grid), b, terms, errors);
}

/* The last term has the most roundings of its own: five in x, two in the division by n, three in
 * the reciprocal, two in the subtractions, and three in multiplications. */
VECTORIZED static void backward_loop(const normalization_block *b, interval *restrict y) {
    enum { ROUNDINGS = 15 };
    for (int i = 0; i < b->count; i++) {
        double x = x_of(b, i), gradient = b->diff_dst[i] * b->scale[i],
               reciprocal = b->of_group[RECIPROCAL][i];
        double through_mean = b->of_group[GRADIENT][i],
               through_variance = x * b->of_group[PRODUCT][i];
        double size = fabs(gradient) + fabs(through_mean) + fabs(through_variance);
        double error = b->doubt[i] * fabs(b->scale[i]) * 2 + b->of_group[GRADIENT_ERROR][i] +
                       fabs(x) * b->of_group[PRODUCT_ERROR][i];
        error = reciprocal * error + rounding_error(reciprocal * size, ROUNDINGS);
        y[i] = either(reciprocal * size + error <= FLT_MAX,
                      around(reciprocal * (gradient - through_mean - through_variance), error),
                      anything());
    }
}

void normalization_backward_intervals(const normalization_block *b, interval *y) {
    backward_loop(b, y);
}
