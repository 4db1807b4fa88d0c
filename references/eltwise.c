/* The eltwise functions: the formulas, and then the bound of a function whose input is itself an
 * interval. The bound at a single input is in eltwise_bounds.c. */
#include "references/eltwise.h"

#include "references/common/vectorize.h"

static double logistic(double x) { return 1 / (1 + exp(-x)); }
static double clamp(double x, double low, double high) { return fmin(fmax(x, low), high); }

/* Each of these is what its name says, in a form that neither cancels nor overflows. */
static double log_1_plus_exp(double x) { return fmax(x, 0) + log1p(exp(-fabs(x))); }
static double one_plus_erf(double x) { return erfc(-x); }
static double one_plus_tanh(double x) { return 2 * logistic(2 * x); }
static double one_minus_tanh_squared(double x) { return 1 / (cosh(x) * cosh(x)); }

/* The argument of tanh in gelu_tanh, and its derivative. */
static double gelu_cubic(double s) { return sqrt(2 / M_PI) * (s + 0.044715 * s * s * s); }
static double gelu_cubic_slope(double s) { return sqrt(2 / M_PI) * (1 + 3 * 0.044715 * s * s); }

/* clang-format off */
double reference_eltwise(qb_function f, double s) {
    double alpha = f.alpha, beta = f.beta;
    switch (base_algorithm(f.algorithm)) {
    case QB_ABS:         return fabs(s);
    case QB_CLIP:
    case QB_CLIP_V2:     return clamp(s, alpha, beta);
    case QB_ELU:         return s > 0 ? s : alpha * expm1(s);
    case QB_EXP:         return exp(s);
    case QB_GELU_ERF:    return 0.5 * s * one_plus_erf(s / sqrt(2));
    case QB_GELU_TANH:   return 0.5 * s * one_plus_tanh(gelu_cubic(s));
    case QB_HARDSIGMOID: return clamp(alpha * s + beta, 0, 1);
    case QB_HARDSWISH:   return s * clamp(alpha * s + beta, 0, 1);
    case QB_LINEAR:      return alpha * s + beta;
    case QB_LOG:         return log(s);
    case QB_LOGISTIC:    return logistic(s);
    case QB_MISH:        return s * tanh(log_1_plus_exp(s));
    case QB_POW:         return alpha * pow(s, beta);
    case QB_RELU:        return s > 0 ? s : alpha * s;
    case QB_ROUND:       return rint(s);
    case QB_SOFT_RELU:   return log_1_plus_exp(alpha * s) / alpha;
    case QB_SQRT:        return sqrt(s);
    case QB_SQUARE:      return s * s;
    case QB_SWISH:       return s * logistic(alpha * s);
    case QB_TANH:        return tanh(s);
    default:             return NAN;
    }
}

/* The derivative, from the forward pass's source s or, for a _dst variant, from its result d. */
static double slope(qb_function f, double data) {
    double s = data, d = data, alpha = f.alpha, beta = f.beta, v = alpha * s + beta;
    switch (f.algorithm) {
    case QB_ABS:          return s > 0 ? 1 : s < 0 ? -1 : 0;
    case QB_CLIP:         return alpha < s && s <= beta ? 1 : 0;
    case QB_CLIP_V2:      return alpha < s && s < beta ? 1 : 0;
    case QB_ELU:          return s > 0 ? 1 : alpha * exp(s);
    case QB_EXP:          return exp(s);
    case QB_GELU_ERF:     return 0.5 * one_plus_erf(s / sqrt(2)) +
                                 s * exp(-s * s / 2) / sqrt(2 * M_PI);
    case QB_GELU_TANH:    return 0.5 * one_plus_tanh(gelu_cubic(s)) +
                                 0.5 * s * one_minus_tanh_squared(gelu_cubic(s)) * gelu_cubic_slope(s);
    case QB_HARDSIGMOID:  return 0 < v && v < 1 ? alpha : 0;
    case QB_HARDSWISH:    return v <= 0 ? 0 : v >= 1 ? 1 : 2 * alpha * s + beta;
    case QB_LINEAR:       return alpha;
    case QB_LOG:          return 1 / s;
    case QB_LOGISTIC:     return logistic(s) * logistic(-s);
    case QB_MISH:         return tanh(log_1_plus_exp(s)) +
                                 s * one_minus_tanh_squared(log_1_plus_exp(s)) * logistic(s);
    case QB_POW:          return beta == 0 ? 0 : alpha * beta * pow(s, beta - 1);
    case QB_RELU:         return s > 0 ? 1 : alpha;
    case QB_SOFT_RELU:    return logistic(alpha * s);
    case QB_SQRT:         return 0.5 / sqrt(s);
    case QB_SQUARE:       return 2 * s;
    case QB_SWISH:        return logistic(alpha * s) * (1 + alpha * s * logistic(-alpha * s));
    case QB_TANH:         return one_minus_tanh_squared(s);
    case QB_CLIP_V2_DST:  return alpha < d && d < beta ? 1 : 0;
    case QB_ELU_DST:      return d > 0 ? 1 : d + alpha;
    case QB_EXP_DST:      return d;
    case QB_LOGISTIC_DST: return d * (1 - d);
    case QB_RELU_DST:     return d > 0 ? 1 : alpha;
    case QB_SQRT_DST:     return 0.5 / d;
    case QB_TANH_DST:     return 1 - d * d;
    default:              return NAN; /* round has no backward pass */
    }
}
/* clang-format on */

double reference_eltwise_backward(qb_function f, double data, double diff_dst) {
    return diff_dst * slope(f, data);
}

/* The bounds. */

critical_inputs eltwise_critical_inputs(qb_function f) {
    const double ln_flt_max = 88.72283905206835, ln_flt_min = -87.3365447505531;
    double a = f.alpha, b = f.beta;
    switch (base_algorithm(f.algorithm)) {
    case QB_CLIP:
    case QB_CLIP_V2:
        return (critical_inputs){3, {0, a, b}};
    case QB_HARDSWISH:
    case QB_HARDSIGMOID: /* the two kinks, and the minimum of hardswish */
        return a != 0 ? (critical_inputs){4, {0, -b / a, (1 - b) / a, -b / (2 * a)}}
                      : (critical_inputs){1, {0}};
    case QB_SWISH: /* this and the next three have one extremum each */
        return (critical_inputs){2, {0, a != 0 ? -1.278464542761074 / a : 0}};
    case QB_GELU_ERF:
        return (critical_inputs){2, {0, -0.751791524693564}};
    case QB_GELU_TANH:
        return (critical_inputs){2, {0, -0.752461422071016}};
    case QB_MISH:
        return (critical_inputs){2, {0, -1.192431214515495}};
    case QB_ELU:
    case QB_EXP:
    case QB_LOGISTIC:
    case QB_SOFT_RELU:
        return (critical_inputs){3, {0, ln_flt_max, ln_flt_min}};
    default:
        return (critical_inputs){2, {0, 1}};
    }
}

static interval bound_at(qb_function f, double s) {
    interval y;
    eltwise_bounds[f.algorithm].forward(&s, 1, f.alpha, f.beta, &y);
    return y;
}

interval eltwise_interval(qb_function f, interval x) {
    if (!is_in_f32_range(x))
        return anything();
    interval y = bound_at(f, x.value);
    if (is_point(x))
        return y;
    /* Each function is monotonic between its critical inputs, so its extremes over x lie at those
     * or at the ends of x. */
    y = hull(hull(y, bound_at(f, x.low)), bound_at(f, x.high));
    critical_inputs critical = eltwise_critical_inputs(f);
    for (int i = critical.count - 1; i >= 0; i--)
        if (x.low < critical.at[i] && critical.at[i] < x.high) {
            interval there = bound_at(f, critical.at[i]);
            y = is_in_f32_range(there) ? hull(y, there) : anything();
        }
    return is_anything(y) ? anything() : y;
}

enum { ENDS_BLOCK = 128 };

static inline bool surrounds(interval x, double point) {
    return (x.low < point) & (point < x.high);
}

/* The fast path, for the usual interval that has no critical input inside. `at` has the bounds at
 * the values, the low ends and the high ends. Flags the elements that it leaves as they are. */
VECTORIZED static void join_ends(critical_inputs critical, const interval *at, int count,
                                 interval *restrict x, int64_t *restrict is_left) {
    for (int i = 0; i < count; i++) {
        interval y =
            either(is_point(x[i]), at[i], hull(hull(at[i], at[count + i]), at[2 * count + i]));
        bool is_usual = is_in_f32_range(x[i]) & is_in_f32_range(y);
        is_usual &= !(surrounds(x[i], critical.at[0]) | surrounds(x[i], critical.at[1]) |
                      surrounds(x[i], critical.at[2]) | surrounds(x[i], critical.at[3]));
        x[i] = either(is_usual, y, x[i]);
        is_left[i] = !is_usual;
    }
}

void eltwise_of_intervals(qb_function f, int count, interval *x) {
    for (; count > 0; count -= ENDS_BLOCK, x += ENDS_BLOCK) {
        int n = count < ENDS_BLOCK ? count : ENDS_BLOCK;
        double ends[3 * ENDS_BLOCK];
        interval at[3 * ENDS_BLOCK];
        int64_t is_left[ENDS_BLOCK];
        for (int i = 0; i < n; i++) {
            ends[i] = x[i].value;
            ends[n + i] = x[i].low;
            ends[2 * n + i] = x[i].high;
        }
        eltwise_bounds[f.algorithm].forward(ends, 3 * n, f.alpha, f.beta, at);
        join_ends(eltwise_critical_inputs(f), at, n, x, is_left);
        for (int i = 0; i < n; i++)
            if (is_left[i])
                x[i] = eltwise_interval(f, x[i]);
    }
}

/* Zero counts too. A kernel reads any other input with a rounding or a flush. */
static inline bool is_normal_f32(double x) {
    double size = fabs(x);
    return ((double)(float)x == x) & (size <= FLT_MAX) & ((size >= FLT_MIN) | (x == 0));
}

VECTORIZED static bool all_normal_f32(const double *values, int count) {
    int64_t normal = 0;
    for (int i = 0; i < count; i++)
        normal += is_normal_f32(values[i]);
    return normal == count;
}

void eltwise_intervals(qb_function f, const double *src, int count, interval *y) {
    eltwise_bounds[f.algorithm].forward(src, count, f.alpha, f.beta, y);
    if (all_normal_f32(src, count))
        return;
    for (int i = 0; i < count; i++)
        if (!is_normal_f32(src[i]))
            y[i] = eltwise_interval(f, rounded(exactly(src[i])));
}

void eltwise_backward_intervals(qb_function f, const double *data, const double *diff_dst,
                                int count, interval *y) {
    eltwise_bounds[f.algorithm].slope(data, count, f.alpha, f.beta, y);
    /* These slopes have two factors, and a kernel may multiply diff_dst by each in turn. */
    bool in_two_steps = f.algorithm == QB_TANH_DST || f.algorithm == QB_LOGISTIC_DST;
    for (int i = 0; i < count; i++) {
        factor by = {diff_dst[i], .roundings = in_two_steps && !fits_f32(y[i].value * diff_dst[i])};
        y[i] = isfinite(data[i]) ? multiplied(y[i], by) : anything();
    }
}

/* These are the results on which the known releases agree with the mathematical limit. Elsewhere
 * kernels multiply an infinity by 0, or lose a NaN in a minimum or a maximum. */
static bool is_relied_on(qb_function f, double s) {
    switch (base_algorithm(f.algorithm)) {
    case QB_ABS:
    case QB_ELU:
    case QB_ROUND:
    case QB_SQUARE:
    case QB_TANH:
        return true;
    case QB_LINEAR:
        return isnormal(f.alpha);
    case QB_RELU:
        return isnormal(f.alpha) || s > 0;
    case QB_LOG:
    case QB_SQRT:
        return !(s < 0);
    case QB_CLIP:
    case QB_CLIP_V2:
    case QB_EXP:
    case QB_LOGISTIC:
        return isinf(s);
    case QB_GELU_ERF:
    case QB_GELU_TANH:
    case QB_HARDSWISH:
    case QB_MISH:
    case QB_SWISH:
        return isnan(s);
    default:
        return false;
    }
}

interval eltwise_special_interval(qb_function f, double s) {
    if (!is_relied_on(f, s))
        return anything();
    double limit = reference_eltwise(f, s);
    return isfinite(limit) ? bound_at(f, copysign(FLT_MAX, s)) : exactly(limit);
}
