/* Softmax and logsoftmax: the formulas, and then their error bounds. */
#include "references/softmax.h"

#include "references/common/types.h"
#include "references/eltwise.h"

double reference_softmax(bool is_log, const double *src, int64_t n, int64_t i) {
    double max = -INFINITY, sum = 0;
    for (int64_t k = 0; k < n; k++)
        max = fmax(max, src[k]);
    for (int64_t k = 0; k < n; k++)
        sum += exp(src[k] - max);
    return is_log ? src[i] - max - log(sum) : exp(src[i] - max) / sum;
}

double reference_softmax_backward(bool is_log, const double *dst, const double *diff_dst, int64_t n,
                                  int64_t i) {
    double sum = 0;
    for (int64_t k = 0; k < n; k++)
        sum += is_log ? diff_dst[k] : diff_dst[k] * dst[k];
    return is_log ? diff_dst[i] - exp(dst[i]) * sum : dst[i] * (diff_dst[i] - sum);
}

/* The bounds are the same formulas in the interval arithmetic of common/interval.h. Their exp and
 * log have the bounds of the eltwise functions. Below, u is the relative error of one rounding.
 *
 * A kernel takes the exponential of the shifted input after it has rounded that to f32. Moving the
 * argument by d moves the result by the factor 1 + d, and a rounding moves it by at most u |x|.
 * An argument of -infinity, which is how attention masks an element, counts as the least f32. */
void softmax_exponentials(const double *shifted, int count, interval *e) {
    enum { BLOCK = 128 };
    for (int first = 0; first < count; first += BLOCK) {
        double narrow[BLOCK];
        int n = count - first < BLOCK ? count - first : BLOCK;
        for (int i = 0; i < n; i++)
            narrow[i] = (float)larger(-FLT_MAX, shifted[first + i]);
        eltwise_intervals((qb_function){QB_EXP}, narrow, n, e + first);
        for (int i = 0; i < n; i++) {
            interval *y = &e[first + i];
            double moved = shifted[first + i] - narrow[i];
            /* Far below the range of f32, the result is 0 however the argument moves. */
            if (moved == 0 || narrow[i] < -200)
                continue;
            *y = widened(*y, y->high * UNIT_ROUNDOFF * fabs(narrow[i]));
            y->value *= 1 + moved;
        }
    }
}

/* The terms are positive and often equal, so their rounding errors do not cancel, and the bound is
 * the worst case for any order of summation. The row's maximum gives a term of 1, so the sum T is
 * at least 1. A term below u can at worst be lost. Any other costs one addition, which errs by u T.
 */
void add_exponential(row_sum *row, interval e) {
    bool may_be_lost = e.high < UNIT_ROUNDOFF;
    row->sum += e.value;
    row->error += may_be_lost ? e.high : larger(e.high - e.value, e.value - e.low);
    row->additions += !may_be_lost;
}

interval softmax_denominator(bool is_log, const row_sum *row) {
    interval sum = around(row->sum, row->error + rounding_error(row->sum, row->additions - 1));
    return is_log ? eltwise_interval((qb_function){QB_LOG}, sum) : sum;
}

/* Softmax may divide, or multiply by a reciprocal, which rounds twice. */
interval softmax_interval(bool is_log, double shifted, interval e, interval denominator,
                          qb_type interim_type) {
    interval x = is_log ? rounded(exactly(shifted)) : e, by = denominator;
    if (interim_type != QB_F32)
        x = hull(x, type_accept(interim_type, x));
    if (is_log)
        return added(x, (interval){-by.value, -by.high, -by.low});
    interval y = {x.value / by.value, x.low / by.high, x.high / by.low};
    return by.low > 0 ? widened(y, rounding_error(y.high, 2)) : anything();
}

/* Backward, the terms have either sign. If all are multiples of 2^-7 and their magnitudes add up to
 * at most 2^17, every partial sum fits the 24 bits of an f32, and the sum is exact in any order.
 * Otherwise each term costs a rounding of the sum of the magnitudes, at worst. */
void add_gradient_term(row_sum *row, bool is_log, double dst, double diff_dst) {
    double term = is_log ? diff_dst : diff_dst * dst;
    row->sum += term;
    row->size += fabs(term);
    row->additions++;
    row->is_off_grid |= to_multiple(term, 0x1p-7) != term;
}

interval gradient_sum(const row_sum *row) {
    bool is_exact = !row->is_off_grid && row->size <= 0x1p17;
    return around(row->sum, is_exact ? 0 : row->additions * rounding_error(row->size, 1));
}

static interval negated(interval x) { return (interval){-x.value, -x.high, -x.low}; }

interval softmax_backward_interval(double dst, double diff_dst, interval sum) {
    return scaled(added(exactly(diff_dst), negated(sum)), dst);
}

interval logsoftmax_backward_interval(interval e, double diff_dst, interval sum) {
    interval minus_sum = negated(sum);
    interval product = hull(scaled(minus_sum, e.low), scaled(minus_sum, e.high));
    product.value = minus_sum.value * e.value;
    return added(exactly(diff_dst), product);
}
