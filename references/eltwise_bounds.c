/* The error bound of each eltwise function and of its slope, at one f32 input. The formulas are in
 * eltwise.c; here their values come from the fast paths, and the tests hold the two together.
 *
 * s is src (dst in a _dst_slope), a is alpha, and b is beta. "Seen" is the worst error that a sweep
 * of every input found in oneDNN: see docs/accuracy.md. */
#include "references/common/fast_math.h"
#include "references/common/types.h"
#include "references/common/vectorize.h"
#include "references/eltwise.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Defines NAME, the interval at one input, and NAME_loop, which the compiler can vectorize. */
#define BOUND(name)                                                                                \
    __attribute__((always_inline)) static inline interval name(double s, double a, double b);      \
    VECTORIZED static void name##_loop(const double *s, int count, double a, double b,             \
                                       interval *restrict y) {                                     \
        for (int i = 0; i < count; i++)                                                            \
            y[i] = name(s[i], a, b);                                                               \
    }                                                                                              \
    static inline interval name(double s, double a, double b)

/* Functions made of + and * get their bound from interval arithmetic. */

static inline interval clamp(interval x, double low, double high) {
    return (interval){smaller(larger(x.value, low), high), smaller(larger(x.low, low), high),
                      smaller(larger(x.high, low), high)};
}

BOUND(relu) {
    double y = s > 0 ? s : a * s, error = s > 0 || fits_f32(y) ? 0 : rounding_error(fabs(y), 1);
    return (interval){y, y - error, y + error};
}
BOUND(relu_slope) { return exactly(s > 0 ? 1 : a); }

BOUND(linear) {
    interval product = scaled(exactly(s), a);
    return b == 0 ? product : added(product, exactly(b));
}
BOUND(linear_slope) { return exactly(a); }

BOUND(absolute) { return exactly(fabs(s)); }
BOUND(absolute_slope) { return exactly((s > 0) - (s < 0)); }

BOUND(square) { return rounded(exactly(s * s)); }
BOUND(square_slope) { return exactly(2 * s); }

BOUND(clip) { return clamp(exactly(s), a, b); }
BOUND(clip_slope) { return exactly(a < s && s <= b); }
BOUND(clip_v2_slope) { return exactly(a < s && s < b); }

BOUND(round_to_even) { return exactly(rint(s)); }

/* oneDNN 2.x has hardswish only with this alpha. It divides by 6 instead of multiplying, and may do
 * so at any step, which costs one more rounding. */
static bool is_a_sixth(double a) { return a == 1.0F / 6; }

/* a * s + b, for a caller that clamps it to [0, 1], so that an overflow does no harm. */
static inline interval ramp(double s, double a, double b) {
    interval v = linear(s, a, b);
    if (is_anything(v))
        return exactly(a * s + b);
    return is_a_sixth(a) && is_point(v) ? widened(v, UNIT_ROUNDOFF * fabs(a * s)) : v;
}

BOUND(hardsigmoid) { return clamp(ramp(s, a, b), 0, 1); }

BOUND(hardswish) { return multiplied(hardsigmoid(s, a, b), (factor){s, is_a_sixth(a)}); }

/* The slope of a function with kinks where the ramp v is 0 and 1. If rounding may put v on either
 * side of a kink, the slope of either side is right. */
static inline interval piecewise(interval v, interval below, interval between, interval above) {
    interval slope = v.value <= 0 ? below : v.value >= 1 ? above : between;
    if (v.low <= 0)
        slope = hull(slope, below);
    if (v.high >= 1)
        slope = hull(slope, above);
    return v.high > 0 && v.low < 1 ? hull(slope, between) : slope;
}

BOUND(hardsigmoid_slope) { return piecewise(ramp(s, a, b), exactly(0), exactly(a), exactly(0)); }

BOUND(hardswish_slope) {
    interval v = ramp(s, a, b);
    interval between = added(v, scaled(exactly(s), a));
    between = widened(between, rounding_error(magnitude(between), 1 + is_a_sixth(a)));
    return piecewise(v, exactly(0), between, exactly(1));
}

/* The other functions have a bound in ULPs. An absolute error is added only where the usual method
 * cancels or flushes to zero. */

static inline double f32_ulp(double x) { return larger(binade(x), FLT_MIN) * 0x1p-23; }

static inline interval within(double value, double ulps, double absolute) {
    return around(value, ulps * f32_ulp(value) + absolute + FLT_MIN);
}

/* An absolute error at some distance from an asymptote. A kernel lands on the asymptote in the end,
 * so the error must shrink with that distance. */
static inline double tail_error(double error, double distance) {
    return smaller(error, 32 * distance);
}

/* Kernels flush e^x to zero below sqrt(2) times the least normal f32. */
#define EXP_FLUSH (1.5 * FLT_MIN)

/* Kernels begin e^x with the range reduction x - n ln 2. Without FMA the product is rounded, and
 * ln 2 is an f32 in any case. This is the error of that difference, and so a relative error of e^x.
 */
static inline double range_reduction_error(double x) {
    double size = smaller(fabs(x), 100) + M_LN2 / 2;
    return f32_ulp(size) / 2 + 2.8e-9 * size;
}

/* The distance to the nearer asymptote. */
static inline double tail_of(sigmoid y) { return smaller(y.value, y.complement); }

/* A kernel's absolute error in y, the logistic function of x. It computes that of -|x|, with the
 * relative error of e^x, and subtracts it from 1 if x is positive, which adds an absolute error. */
static inline double logistic_error(double x, sigmoid y) {
    double tail = tail_of(y), rest = larger(y.value, y.complement);
    double argument_error = range_reduction_error(x) + (fits_f32(x) ? 0 : UNIT_ROUNDOFF * fabs(x));
    double error = tail < EXP_FLUSH ? tail : tail * (2.6e-7 + rest * argument_error);
    return x > 0 ? error + tail_error(1.05e-7, tail) : error;
}

BOUND(square_root) { return rounded(exactly(sqrt(s))); }
/* Seen: 1.5 ULPs. */
BOUND(square_root_slope) { return within(0.5 / sqrt(s), 1.5, 0); }
BOUND(square_root_dst_slope) { return rounded(exactly(0.5 / s)); }

/* Seen: 2.3 ULPs for |s| < 8, and without FMA 68 ULPs for |s| > 64. */
BOUND(exponential) {
    double e = exp_approx(s);
    return within(e, 3, e < EXP_FLUSH ? e : e * range_reduction_error(s));
}
BOUND(exponential_dst_slope) { return exactly(s); }

/* e^s - 1 cancels, which leaves the absolute error of e^s. Seen: 1.2e-7. */
BOUND(elu) {
    if (s > 0)
        return exactly(s);
    double y = expm1_approx(s);
    return within(a * y, 1.5, fabs(a) * tail_error(1.7e-7 * (1 + y), -s));
}
BOUND(elu_slope) { return s > 0 ? exactly(1) : scaled(exponential(s, a, b), a); }
BOUND(elu_dst_slope) { return s > 0 ? exactly(1) : added(exactly(s), exactly(a)); }

/* Seen: 3.2 ULPs for s > -8, and 9.1e-8 for s > 0. */
BOUND(logistic) {
    sigmoid y = logistic_approx(s);
    return within(y.value, 0.5, logistic_error(s, y));
}
/* An error in y changes y (1 - y) by |1 - 2y| times as much. Seen: 3.8 ULPs from -4 to 0,
 * and 8.9e-8 for s > 0. */
BOUND(logistic_slope) {
    sigmoid y = logistic_approx(s);
    return within(y.value * y.complement, 2, logistic_error(s, y) * fabs(y.value - y.complement));
}
BOUND(logistic_dst_slope) { return scaled(added(exactly(1), exactly(-s)), s); }

/* Seen: 88% of the bound, where e^x is not flushed. */
BOUND(swish) {
    sigmoid y = logistic_approx(a * s);
    return within(s * y.value, 1, fabs(s) * logistic_error(a * s, y));
}
/* Seen: 4.5 ULPs from -8 to -2, and 9.8e-7 near 17. */
BOUND(swish_slope) {
    sigmoid y = logistic_approx(a * s);
    return within(y.value * (1 + a * s * y.complement), 2,
                  logistic_error(a * s, y) * (1 + fabs(a * s)));
}

/* Seen: 1.2 ULPs, and 2.1 in the C library. */
BOUND(hyperbolic_tangent) { return within(tanh_approx(s), 2.5, 0); }
/* With y = logistic(2s), tanh is 2y - 1 and its slope is 4y (1 - y). Kernels take 1 - tanh^2, which
 * cancels, and leaves twice the absolute error of tanh. Seen: 1.7e-7. */
BOUND(hyperbolic_tangent_slope) {
    sigmoid y = logistic_approx(2 * s);
    double slope = 4 * y.value * y.complement;
    return within(slope, 2, tail_error(2.6e-7 * fabs(y.value - y.complement), slope));
}
/* Kernels take 1 - d^2, or (1 - d)(1 + d), which has one more rounding. */
BOUND(hyperbolic_tangent_dst_slope) { return rounded(added(exactly(1), scaled(exactly(s), -s))); }

/* Kernels have an absolute error at every size. Seen: 6.4e-6 near 0.5. */
BOUND(logarithm) { return within(log(s), 1.5, 8e-6); }
BOUND(logarithm_slope) { return rounded(exactly(1 / s)); }

/* Kernels call powf(). Seen: 0.5 ULP. */
BOUND(power) {
    if (b == 0 || b == 1)
        return scaled(exactly(b == 0 ? 1 : s), a);
    interval raised = b == 2 ? square(s, a, b) : within(pow(s, b), 0.5, 0);
    return a == 1 ? raised : scaled(raised, a);
}
BOUND(power_slope) {
    if (b == 0 || b == 1)
        return exactly(a * b);
    /* Kernels take a s^b / s, or round b - 1. Either power may overflow on the way. */
    double raised = fabs(pow(s, b)), lowered = pow(s, b - 1), value = a * b * lowered;
    if (s != 0 && !(larger(raised, fabs(lowered)) * larger(1, fabs(a)) <= FLT_MAX &&
                    raised * smaller(1, fabs(a)) >= FLT_MIN))
        return anything();
    double exponent_error = s == 0 || fits_f32(b - 1) ? 0 : fabs((b - 1) * log(fabs(s)));
    return around(value, rounding_error(fabs(value), 4 + exponent_error));
}

/* Kernels take n ln 2 + ln(2^-n + e^r), whose terms cancel for a negative x. Seen: 2.8e-7 near 0,
 * and 7.6e-6 below -64. */
BOUND(soft_relu) {
    double x = a * s, value = larger(x, 0) + log1p(exp_approx(-fabs(x)));
    return within(value / a, 2, (3e-7 + (x < 0 ? 2 * range_reduction_error(x) : 0)) / fabs(a));
}
BOUND(soft_relu_slope) { return logistic(a * s, a, b); }

/* gelu and mish are s times a sigmoid. Kernels form that as a difference of numbers near 1, and so
 * know it only to an absolute error. */
static inline interval times_sigmoid(double s, sigmoid y, double error) {
    return within(s * y.value, 2, fabs(s) * tail_error(error, tail_of(y)));
}

#define ROOT_2_OVER_PI (M_2_SQRTPI * M_SQRT1_2)
#define GELU_CUBIC 0.044715

/* (1 + tanh x) / 2 is logistic(2x). */
static inline sigmoid gelu_tanh_sigmoid(double s) {
    return logistic_approx(2 * ROOT_2_OVER_PI * (s + GELU_CUBIC * s * s * s));
}
/* Seen: 6.9e-8 from -1 to 0, and 1.5e-7 near -5. */
BOUND(gelu_tanh) { return times_sigmoid(s, gelu_tanh_sigmoid(s), 6e-8); }
/* `rise` is s times the slope of the logistic function's argument. Seen: 8.2e-7 between 4 and 5. */
BOUND(gelu_tanh_slope) {
    sigmoid y = gelu_tanh_sigmoid(s);
    double rise = 2 * ROOT_2_OVER_PI * s * (1 + 3 * GELU_CUBIC * s * s);
    return within(y.value * (1 + y.complement * rise), 2,
                  (1 + fabs(rise)) * tail_error(5e-8, tail_of(y)));
}

/* (1 + erf(s / sqrt 2)) / 2 */
static inline sigmoid normal_cdf(double s) {
    double tail = erfc(fabs(s) * M_SQRT1_2) / 2;
    return s > 0 ? (sigmoid){1 - tail, tail} : (sigmoid){tail, 1 - tail};
}
/* Seen: 1.2e-6 between 3 and 3.5. */
BOUND(gelu_erf) { return times_sigmoid(s, normal_cdf(s), 4.5e-7); }
/* `rise` is s times the normal density. Seen: 2.9e-7. */
BOUND(gelu_erf_slope) {
    sigmoid y = normal_cdf(s);
    double rise = s * exp_approx(-s * s / 2) * ROOT_2_OVER_PI / 2;
    return within(y.value + rise, 2, tail_error(3.5e-7, tail_of(y) + fabs(rise)));
}

/* Seen: 7.4e-7 near -9, and 2.7 ULPs for s > 0. */
BOUND(mish) { return times_sigmoid(s, tanh_softplus_approx(s), 1.2e-7); }
/* Seen: 5.7e-7 for s > 0, and 8 ULPs from -8 to -2. */
BOUND(mish_slope) {
    sigmoid t = tanh_softplus_approx(s), y = logistic_approx(s);
    return within(t.value + s * y.value * t.complement * (1 + t.value), 6,
                  s > 0 ? 2e-7 : 1.5 * logistic_error(s, y) * (1 - s));
}

const eltwise_bound_pair eltwise_bounds[ALGORITHM_COUNT] = {
    [QB_RELU] = {relu_loop, relu_slope_loop},
    [QB_ELU] = {elu_loop, elu_slope_loop},
    [QB_TANH] = {hyperbolic_tangent_loop, hyperbolic_tangent_slope_loop},
    [QB_LOGISTIC] = {logistic_loop, logistic_slope_loop},
    [QB_EXP] = {exponential_loop, exponential_loop},
    [QB_SQRT] = {square_root_loop, square_root_slope_loop},
    [QB_CLIP_V2] = {clip_loop, clip_v2_slope_loop},
    [QB_CLIP] = {clip_loop, clip_slope_loop},
    [QB_ABS] = {absolute_loop, absolute_slope_loop},
    [QB_SQUARE] = {square_loop, square_slope_loop},
    [QB_LINEAR] = {linear_loop, linear_slope_loop},
    [QB_LOG] = {logarithm_loop, logarithm_slope_loop},
    [QB_POW] = {power_loop, power_slope_loop},
    [QB_SWISH] = {swish_loop, swish_slope_loop},
    [QB_GELU_ERF] = {gelu_erf_loop, gelu_erf_slope_loop},
    [QB_GELU_TANH] = {gelu_tanh_loop, gelu_tanh_slope_loop},
    [QB_MISH] = {mish_loop, mish_slope_loop},
    [QB_ROUND] = {round_to_even_loop, NULL},
    [QB_SOFT_RELU] = {soft_relu_loop, soft_relu_slope_loop},
    [QB_HARDSWISH] = {hardswish_loop, hardswish_slope_loop},
    [QB_HARDSIGMOID] = {hardsigmoid_loop, hardsigmoid_slope_loop},
    [QB_RELU_DST] = {relu_loop, relu_slope_loop},
    [QB_ELU_DST] = {elu_loop, elu_dst_slope_loop},
    [QB_TANH_DST] = {hyperbolic_tangent_loop, hyperbolic_tangent_dst_slope_loop},
    [QB_LOGISTIC_DST] = {logistic_loop, logistic_dst_slope_loop},
    [QB_EXP_DST] = {exponential_loop, exponential_dst_slope_loop},
    [QB_SQRT_DST] = {square_root_loop, square_root_dst_slope_loop},
    [QB_CLIP_V2_DST] = {clip_loop, clip_v2_slope_loop},
};
