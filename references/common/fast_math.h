/* Fast paths for libm's functions. They have no calls and no branches, so loops over them
 * vectorize. Each is good to about 12 digits, and an f32 has 7. */
#pragma once

#include "references/common/interval.h"

/* e^x, as 2^n e^r with x = n ln 2 + r, and a Taylor series for e^r. x is clamped to [-500, 500],
 * whose results are far outside the range of an f32. */
static inline double exp_approx(double x) {
    x = smaller(500, larger(-500, x));
    /* Adding `shift` rounds to the integer n, and leaves the exponent field of 2^n in the low bits.
     */
    const double shift = 0x1.8p52 + 1023;
    double shifted = x * M_LOG2E + shift, r = x - (shifted - shift) * M_LN2;
    double r2 = r * r, r4 = r2 * r2;
    double low = 1 + r + r2 * (1.0 / 2 + r * (1.0 / 6));
    double middle = 1.0 / 24 + r * (1.0 / 120) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    double high = 1.0 / 40320 + r * (1.0 / 362880) + r2 * (1.0 / 3628800);
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power * (low + r4 * (middle + r4 * high));
}

/* e^x - 1 for x <= 0. Near 0 the subtraction would cancel, so a series takes over. */
static inline double expm1_approx(double x) {
    return x > -0x1p-14 ? x + x * x / 2 + x * x * x / 6 : exp_approx(x) - 1;
}

/* A point on a curve that rises from 0 to 1. The complement, 1 - value, is kept as well, since that
 * subtraction would cancel where the curve nears 1. */
typedef struct {
    double value, complement;
} sigmoid;

/* 1 / (1 + e^-x) */
static inline sigmoid logistic_approx(double x) {
    double e = exp_approx(-fabs(x)), upper = 1 / (1 + e), lower = e * upper;
    return x > 0 ? (sigmoid){upper, lower} : (sigmoid){lower, upper};
}

/* tanh x is logistic(2x) - logistic(-2x). Near 0 that would cancel, so a series takes over. */
static inline double tanh_approx(double x) {
    sigmoid y = logistic_approx(2 * x);
    return fabs(x) < 0x1p-10 ? x - x * x * x * (1.0 / 3) : y.value - y.complement;
}

/* tanh(ln(1 + e^x)), which is ((1 + e^x)^2 - 1) / ((1 + e^x)^2 + 1). */
static inline sigmoid tanh_softplus_approx(double x) {
    double e = exp_approx(smaller(x, 100)), numerator = e * (e + 2);
    return (sigmoid){numerator / (numerator + 2), 2 / (numerator + 2)};
}
