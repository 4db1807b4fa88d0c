/* What the eltwise formulas and their limits are built from. */
#pragma once

#include "references/common/types.h"
#include "references/common/vectorize.h"

/* Defines NAME at one input, and NAME_each, a loop over it that the compiler can vectorize. */
#define FORMULA(name)                                                                              \
    __attribute__((always_inline)) static inline interval name(double s, double a, double b);      \
    VECTORIZED static void name##_each(const double *s, int count, double a, double b,             \
                                       interval *restrict y) {                                     \
        for (int i = 0; i < count; i++)                                                            \
            y[i] = name(s[i], a, b);                                                               \
    }                                                                                              \
    static inline interval name(double s, double a, double b)

/* e^x is flushed to zero below sqrt(2) times the least normal f32. */
#define EXP_FLUSH (1.5 * FLT_MIN)

/* e^x to 12 digits, with x held to [-500, 500], which is far past any f32. Unlike exp() it
 * vectorizes: x = n ln 2 + r, and a Taylor series of e^r. */
static inline double e_to(double x) {
    x = smaller(500, larger(-500, x));
    /* The low bits of `shifted` are the exponent field of 2^n. */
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

static inline double f32_ulp(double x) { return larger(binade(x), FLT_MIN) * 0x1p-23; }

static inline interval within(double value, double ulps, double floor) {
    return around(value, ulps * f32_ulp(value) + floor + FLT_MIN);
}

/* A kernel that nears an asymptote lands on it, so its error dies away with the distance. */
static inline double fading(double error, double distance) { return smaller(error, 32 * distance); }

/* e^x begins with x - n ln 2. Without FMA the product is rounded, and ln 2 is an f32 in any case.
 * This is the error of that difference, and so a relative error of e^x. */
static inline double reduction_error(double x) {
    double size = smaller(fabs(x), 100) + M_LN2 / 2;
    return f32_ulp(size) / 2 + 2.8e-9 * size;
}
