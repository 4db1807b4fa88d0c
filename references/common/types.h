/* The data types: their values, their codes, and conversion to them. */
#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

enum { TYPE_COUNT = QB_F64 + 1 };

typedef struct {
    const char *name;
    int bits;
    bool is_integer;
    double lowest, highest; /* finite */
    int mantissa_bits;      /* as stored */
    int bias;               /* of the exponent */
    double overflow;        /* what lies beyond `highest`: infinity, NaN, or `highest` itself */
} type_traits;

extern const type_traits types[TYPE_COUNT];

/* 2^exponent, for -1022 <= exponent <= 1023. */
static inline double two_to(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The nearest multiple of a power of two, ties to even: adding 1.5 * 2^52 steps leaves a double no
 * bit below the step. For |x| < 2^51 steps. */
static inline double to_multiple(double x, double step) {
    double shift = 0x1.8p52 * step;
    return (x + shift) - shift;
}

static inline double float_ulp(const type_traits *type, double x) {
    double base = larger(binade(smaller(fabs(x), type->highest)), two_to(1 - type->bias));
    return base * two_to(-type->mantissa_bits);
}

/* The distance between the type's neighbouring values at x. */
static inline double type_ulp(const type_traits *type, double x) {
    return type->is_integer ? 1 : float_ulp(type, x);
}

/* To nearest, ties to even; integers saturate. e8m0 keeps the exponent alone. */
double type_round(qb_type type, double x);

/* The values of the type that a correct conversion of some member of x can give. */
interval type_accept(qb_type type, interval x);

/* Whether `got` is in an interval from type_accept(). An end that is NaN admits NaN. */
static inline bool type_admits(interval accepted, double got) {
    if (isnan(got))
        return isnan(accepted.value) || isnan(accepted.low) || isnan(accepted.high);
    return (got >= accepted.low && !(got > accepted.high)) ||
           (got <= accepted.high && !(got < accepted.low));
}

/* A code is an element's bits, in the low end of a word. NaN becomes an integer type's lowest. */
void type_decode(qb_type type, const uint32_t *codes, int count, double *values);
void type_encode(qb_type type, const double *values, int count, uint32_t *codes);

/* The error of `got` as a share of the error that the interval allows: 0 at the right value, and 1
 * at an end. Rounding that end into the type may add half of the type's ULP, which is `step`. */
static inline double share_of_bound(interval x, double got, double step) {
    double allowed = got > x.value ? x.high - x.value : x.value - x.low;
    return fabs(got - x.value) / (larger(allowed, 0) + step / 2);
}

typedef struct {
    double ulps, share;
} worst_errors;

/* The fast path of type_accept() and type_admits(), for many results. It sets unsure[i] to 0 where
 * type_accept() is sure to admit got[i], and raises `worst` to the largest errors of those. Returns
 * how many are unsure, and so need the slow path. */
int type_screen(qb_type type, const interval *expected, const double *got, int count,
                int64_t *unsure, worst_errors *worst);
