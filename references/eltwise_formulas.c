/* Each eltwise formula with its error limit. s is src, or dst in a _dst_slope; a is alpha and b is
 * beta. Functions made of + and * get their limit from interval arithmetic. The others have a limit
 * in ULPs, and an absolute term only where a kernel's method cancels or flushes. "Seen" is the
 * worst error found in oneDNN: see docs/accuracy.md. */
#include "references/eltwise.h"

#include "references/eltwise_parts.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static inline interval clamp(interval x, double low, double high) {
    return (interval){smaller(larger(x.value, low), high), smaller(larger(x.low, low), high),
                      smaller(larger(x.high, low), high)};
}

FORMULA(relu) {
    double y = s > 0 ? s : a * s, error = s > 0 || fits_f32(y) ? 0 : rounding_error(fabs(y), 1);
    return (interval){y, y - error, y + error};
}
FORMULA(relu_slope) { return exactly(s > 0 ? 1 : a); }

FORMULA(linear) {
    interval product = scaled(exactly(s), a);
    return b == 0 ? product : added(product, exactly(b));
}
FORMULA(linear_slope) { return exactly(a); }

FORMULA(absolute) { return exactly(fabs(s)); }
FORMULA(absolute_slope) { return exactly((s > 0) - (s < 0)); }

FORMULA(square) { return rounded(exactly(s * s)); }
FORMULA(square_slope) { return exactly(2 * s); }

FORMULA(clip) { return clamp(exactly(s), a, b); }
FORMULA(clip_slope) { return exactly(a < s && s <= b); }
FORMULA(clip_v2_slope) { return exactly(a < s && s < b); }

FORMULA(round_to_even) { return exactly(rint(s)); }

/* oneDNN 2.x has hardswish for this alpha alone, and divides by 6 instead, at any step. */
static bool is_a_sixth(double a) { return a == 1.0F / 6; }

/* a * s + b, which is clamped next, so that an overflow does no harm. */
static inline interval ramp(double s, double a, double b) {
    interval v = linear(s, a, b);
    if (is_anything(v))
        return exactly(a * s + b);
    return is_a_sixth(a) && is_point(v) ? widened(v, UNIT_ROUNDOFF * fabs(a * s)) : v;
}

FORMULA(hardsigmoid) { return clamp(ramp(s, a, b), 0, 1); }

FORMULA(hardswish) { return multiplied(hardsigmoid(s, a, b), (factor){s, is_a_sixth(a)}); }

/* Within a rounding of a kink, the slope of either side is right. */
static inline interval piecewise(interval v, interval below, interval between, interval above) {
    interval slope = v.value <= 0 ? below : v.value >= 1 ? above : between;
    if (v.low <= 0)
        slope = hull(slope, below);
    if (v.high >= 1)
        slope = hull(slope, above);
    return v.high > 0 && v.low < 1 ? hull(slope, between) : slope;
}

FORMULA(hardsigmoid_slope) { return piecewise(ramp(s, a, b), exactly(0), exactly(a), exactly(0)); }

FORMULA(hardswish_slope) {
    interval v = ramp(s, a, b);
    interval between = added(v, scaled(exactly(s), a));
    between = widened(between, rounding_error(magnitude(between), 1 + is_a_sixth(a)));
    return piecewise(v, exactly(0), between, exactly(1));
}

FORMULA(square_root) { return rounded(exactly(sqrt(s))); }
/* Seen: 1.5 ULPs. */
FORMULA(square_root_slope) { return within(0.5 / sqrt(s), 1.5, 0); }
FORMULA(square_root_dst_slope) { return rounded(exactly(0.5 / s)); }

/* Seen: 2.3 ULPs within 8 of 0, and without FMA 68 beyond 64. */
FORMULA(exponential) {
    double e = e_to(s);
    return within(e, 3, e < EXP_FLUSH ? e : e * reduction_error(s));
}
FORMULA(exponential_dst_slope) { return exactly(s); }

/* e^s - 1 cancels, which leaves the absolute error of e^s. Seen: 1.2e-7. */
FORMULA(elu) {
    if (s > 0)
        return exactly(s);
    double less_one = s > -0x1p-14 ? s + s * s / 2 + s * s * s / 6 : e_to(s) - 1;
    return within(a * less_one, 1.5, fabs(a) * fading(1.7e-7 * (1 + less_one), -s));
}
FORMULA(elu_slope) { return s > 0 ? exactly(1) : scaled(exponential(s, a, b), a); }
FORMULA(elu_dst_slope) { return s > 0 ? exactly(1) : added(exactly(s), exactly(a)); }

/* A factor between 0 and 1, what it lacks of 1, and a kernel's absolute error in either. */
typedef struct {
    double open, shut, error;
} gate;

/* Kernels take the logistic function of -|x|, and subtract it from 1 if x is positive. */
static inline gate logistic_gate(double a, double s) {
    double x = a * s, e = e_to(-fabs(x)), more = 1 / (1 + e), less = e * more;
    double argument_error = reduction_error(x) + (fits_f32(x) ? 0 : UNIT_ROUNDOFF * fabs(x));
    double error = less < EXP_FLUSH ? less : less * (2.6e-7 + more * argument_error);
    return x > 0 ? (gate){more, less, error + fading(1.05e-7, less)} : (gate){less, more, error};
}

/* Seen: 3.2 ULPs for s > -8, and 9.1e-8 for s > 0. */
FORMULA(logistic) {
    gate g = logistic_gate(1, s);
    return within(g.open, 0.5, g.error);
}
/* Seen: 3.8 ULPs from -4 to 0, and 8.9e-8 for s > 0. */
FORMULA(logistic_slope) {
    gate g = logistic_gate(1, s);
    return within(g.open * g.shut, 2, g.error * fabs(g.open - g.shut));
}
FORMULA(logistic_dst_slope) { return scaled(added(exactly(1), exactly(-s)), s); }

/* Seen: 88% of the limit, where e^x is not flushed. */
FORMULA(swish) {
    gate g = logistic_gate(a, s);
    return within(s * g.open, 1, fabs(s) * g.error);
}
/* Seen: 4.5 ULPs from -8 to -2, and 9.8e-7 near 17. */
FORMULA(swish_slope) {
    gate g = logistic_gate(a, s);
    return within(g.open * (1 + a * s * g.shut), 2, g.error * (1 + fabs(a * s)));
}

/* Seen: 1.2 ULPs, and 2.1 in the C library. */
FORMULA(hyperbolic_tangent) {
    gate g = logistic_gate(2, s);
    return within(fabs(s) < 0x1p-10 ? s - s * s * s * (1.0 / 3) : g.open - g.shut, 2.5, 0);
}
/* 1 - t^2 cancels, which leaves twice the absolute error of t. Seen: 1.7e-7. */
FORMULA(hyperbolic_tangent_slope) {
    gate g = logistic_gate(2, s);
    double slope = 4 * g.open * g.shut;
    return within(slope, 2, fading(2.6e-7 * fabs(g.open - g.shut), slope));
}
/* As 1 - d^2, or as (1 - d)(1 + d). */
FORMULA(hyperbolic_tangent_dst_slope) { return rounded(added(exactly(1), scaled(exactly(s), -s))); }

/* Kernels have an absolute error at every size. Seen: 6.4e-6 near 0.5. */
FORMULA(logarithm) { return within(log(s), 1.5, 8e-6); }
FORMULA(logarithm_slope) { return rounded(exactly(1 / s)); }

/* Kernels call powf(). Seen: 0.5 ULP. */
FORMULA(power) {
    if (b == 0 || b == 1)
        return scaled(exactly(b == 0 ? 1 : s), a);
    interval raised = b == 2 ? square(s, a, b) : within(pow(s, b), 0.5, 0);
    return a == 1 ? raised : scaled(raised, a);
}
FORMULA(power_slope) {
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

/* Seen: 2.8e-7 near 0, and 7.6e-6 below -64. */
FORMULA(soft_relu) {
    /* Kernels take n ln 2 + ln(2^-n + e^r), whose terms cancel for a negative x. */
    double x = a * s, value = larger(x, 0) + log1p(e_to(-fabs(x)));
    return within(value / a, 2, (3e-7 + (x < 0 ? 2 * reduction_error(x) : 0)) / fabs(a));
}
FORMULA(soft_relu_slope) {
    gate g = logistic_gate(a, s);
    return within(g.open, 0.5, g.error);
}

/* s times a gate that kernels form as a difference, and so know to an absolute error. */
static inline interval gated(double s, gate g, double error) {
    return within(s * g.open, 2, fabs(s) * fading(error, smaller(g.open, g.shut)));
}

#define ROOT_2_OVER_PI (M_2_SQRTPI * M_SQRT1_2)
#define GELU_CUBIC 0.044715

static inline gate gelu_tanh_gate(double s) {
    return logistic_gate(2 * ROOT_2_OVER_PI, s + GELU_CUBIC * s * s * s);
}
/* Seen: 6.9e-8 from -1 to 0, and 1.5e-7 near -5. */
FORMULA(gelu_tanh) { return gated(s, gelu_tanh_gate(s), 6e-8); }
/* Seen: 8.2e-7 between 4 and 5. */
FORMULA(gelu_tanh_slope) {
    gate g = gelu_tanh_gate(s);
    double rise = 2 * ROOT_2_OVER_PI * s * (1 + 3 * GELU_CUBIC * s * s);
    return within(g.open * (1 + g.shut * rise), 2,
                  (1 + fabs(rise)) * fading(5e-8, smaller(g.open, g.shut)));
}

static inline gate gelu_erf_gate(double s) {
    double less = erfc(fabs(s) * M_SQRT1_2) / 2;
    return s > 0 ? (gate){1 - less, less, 0} : (gate){less, 1 - less, 0};
}
/* Seen: 1.2e-6 between 3 and 3.5. */
FORMULA(gelu_erf) { return gated(s, gelu_erf_gate(s), 4.5e-7); }
/* Seen: 2.9e-7. */
FORMULA(gelu_erf_slope) {
    gate g = gelu_erf_gate(s);
    double rise = s * e_to(-s * s / 2) * ROOT_2_OVER_PI / 2;
    return within(g.open + rise, 2, fading(3.5e-7, smaller(g.open, g.shut) + fabs(rise)));
}

/* tanh(ln(1 + e^s)), which is ((1 + e^s)^2 - 1) / ((1 + e^s)^2 + 1). */
static inline gate mish_gate(double s) {
    double e = e_to(smaller(s, 100)), excess = e * (e + 2);
    return (gate){excess / (excess + 2), 2 / (excess + 2), 0};
}
/* Seen: 7.4e-7 near -9, and 2.7 ULPs for s > 0. */
FORMULA(mish) { return gated(s, mish_gate(s), 1.2e-7); }
/* Seen: 5.7e-7 for s > 0, and 8 ULPs from -8 to -2. */
FORMULA(mish_slope) {
    gate t = mish_gate(s), v = logistic_gate(1, s);
    return within(t.open + s * v.open * t.shut * (1 + t.open), 6,
                  s > 0 ? 2e-7 : 1.5 * v.error * (1 - s));
}

const eltwise_algorithm algorithms[ALGORITHM_COUNT] = {
    [QB_RELU] = {relu_each, relu_slope_each},
    [QB_ELU] = {elu_each, elu_slope_each},
    [QB_TANH] = {hyperbolic_tangent_each, hyperbolic_tangent_slope_each},
    [QB_LOGISTIC] = {logistic_each, logistic_slope_each},
    [QB_EXP] = {exponential_each, exponential_each},
    [QB_SQRT] = {square_root_each, square_root_slope_each},
    [QB_CLIP_V2] = {clip_each, clip_v2_slope_each},
    [QB_CLIP] = {clip_each, clip_slope_each},
    [QB_ABS] = {absolute_each, absolute_slope_each},
    [QB_SQUARE] = {square_each, square_slope_each},
    [QB_LINEAR] = {linear_each, linear_slope_each},
    [QB_LOG] = {logarithm_each, logarithm_slope_each},
    [QB_POW] = {power_each, power_slope_each},
    [QB_SWISH] = {swish_each, swish_slope_each},
    [QB_GELU_ERF] = {gelu_erf_each, gelu_erf_slope_each},
    [QB_GELU_TANH] = {gelu_tanh_each, gelu_tanh_slope_each},
    [QB_MISH] = {mish_each, mish_slope_each},
    [QB_ROUND] = {round_to_even_each, NULL},
    [QB_SOFT_RELU] = {soft_relu_each, soft_relu_slope_each},
    [QB_HARDSWISH] = {hardswish_each, hardswish_slope_each},
    [QB_HARDSIGMOID] = {hardsigmoid_each, hardsigmoid_slope_each},
    [QB_RELU_DST] = {relu_each, relu_slope_each},
    [QB_ELU_DST] = {elu_each, elu_dst_slope_each},
    [QB_TANH_DST] = {hyperbolic_tangent_each, hyperbolic_tangent_dst_slope_each},
    [QB_LOGISTIC_DST] = {logistic_each, logistic_dst_slope_each},
    [QB_EXP_DST] = {exponential_each, exponential_dst_slope_each},
    [QB_SQRT_DST] = {square_root_each, square_root_dst_slope_each},
    [QB_CLIP_V2_DST] = {clip_each, clip_v2_slope_each},
};
