/* Reductions: the formulas, and then their error bounds. */
#include "references/reduction.h"

#include "references/common/types.h"

/* clang-format off */
double reference_reduction(reduction r, const double *src, int64_t n) {
    double max = -INFINITY, min = INFINITY, sum = 0, product = 1, powers = 0;
    for (int64_t i = 0; i < n; i++) {
        max = fmax(max, src[i]);
        min = fmin(min, src[i]);
        sum += src[i];
        product *= src[i];
        powers += pow(fabs(src[i]), r.p);
    }
    switch (r.algorithm) {
    case REDUCE_MAX:     return max;
    case REDUCE_MIN:     return min;
    case REDUCE_SUM:     return sum;
    case REDUCE_MUL:     return product;
    case REDUCE_MEAN:    return sum / (double)n;
    case NORM_MAX:       return pow(fmax(powers, r.epsilon), 1.0 / r.p);
    case NORM_SUM:       return pow(powers + r.epsilon, 1.0 / r.p);
    case NORM_POWER_MAX: return fmax(powers, r.epsilon);
    case NORM_POWER_SUM: return powers + r.epsilon;
    }
    return NAN;
}
/* clang-format on */

qb_binary folding_operation(reduction r) {
    return r.algorithm == REDUCE_MAX   ? QB_MAX
           : r.algorithm == REDUCE_MIN ? QB_MIN
           : r.algorithm == REDUCE_MUL ? QB_MUL
                                       : QB_ADD;
}

void reduction_terms(reduction r, int count, double *src) {
    for (int i = 0; i < count && r.algorithm >= NORM_MAX; i++)
        src[i] = r.p == 1 ? fabs(src[i]) : r.p == 2 ? src[i] * src[i] : pow(fabs(src[i]), r.p);
}

/* The bounds. A power may be off by two ULP, which is four roundings. */
enum { POWER_ROUNDINGS = 4 };

/* A root's exponent 1 / p is rounded too, which changes the root y by u |ln y| of itself. */
static interval root(interval x, double p) {
    interval y = {pow(x.value, 1 / p), pow(larger(x.low, 0), 1 / p), pow(x.high, 1 / p)};
    double exponent = is_power_of_two(p) || y.high == 0 ? 0 : fabs(log(y.high));
    return p == 1
               ? x
               : either(x.value >= 0,
                        widened(y, rounding_error(y.high, POWER_ROUNDINGS + exponent)), anything());
}

static interval norm_interval(reduction r, double n, double step, double total) {
    bool is_on_grid = (r.p == 1 || r.p == 2) && total <= 0x1p24 * pow(step, r.p);
    interval t = summed(total, total, sum_roundings(n, POWER_ROUNDINGS, is_on_grid));
    if (is_anything(t))
        return t;
    /* Each power may underflow. */
    t = widened(t, n * FLT_MIN);
    if (r.algorithm == NORM_SUM || r.algorithm == NORM_POWER_SUM)
        t = added(t, exactly(r.epsilon));
    else
        t = (interval){larger(t.value, r.epsilon), larger(t.low, r.epsilon),
                       larger(t.high, r.epsilon)};
    return r.algorithm >= NORM_POWER_MAX ? t : root(t, r.p);
}

/* Each factor rounds once, and an s32 once more as it is read. Factors on a grid are powers of two
 * or small integers, which round nothing. A product of integers may wrap around beyond s32. */
static interval product_interval(qb_type type, double n, double step, double product) {
    bool is_integer = types[type].is_integer;
    if (!(fabs(product) <= (is_integer ? (double)INT32_MAX : FLT_MAX)))
        return anything();
    bool is_exact = is_integer ? fabs(product) <= 0x1p24 : step > 0;
    return summed(product, fabs(product),
                  is_exact ? 0 : (is_integer ? 2 : 1) * expm1(n * UNIT_ROUNDOFF) / UNIT_ROUNDOFF);
}

interval reduction_interval(reduction r, qb_type src_type, double n, double step, double total,
                            double size) {
    if (isnan(size) || n == 0 ||
        (types[src_type].is_integer && size > INT32_MAX && folding_operation(r) == QB_ADD))
        return anything();
    if (r.algorithm <= REDUCE_MIN)
        return isinf(total) ? exactly(total) : rounded(exactly(total));
    if (r.algorithm == REDUCE_MUL)
        return product_interval(src_type, n, step, total);
    if (r.algorithm >= NORM_MAX)
        return norm_interval(r, n, step, total);
    bool is_on_grid = size <= 0x1p24 * step;
    interval sum =
        summed(total, size, sum_roundings(n, !is_on_grid && src_type == QB_S32, is_on_grid));
    return r.algorithm == REDUCE_SUM ? sum : multiplied(sum, factor_of(1, 1, n));
}
