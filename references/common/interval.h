/* Interval arithmetic for f32 kernels. An acceptance interval holds the right value of an element,
 * and every result that correct f32 arithmetic may give instead. It stays a single point for as
 * long as no rounding can have occurred. docs/tolerances.md has the derivations.
 *
 * These functions select between values, and use & and | on conditions, instead of branching, so
 * that loops over them vectorize. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    double value, low, high;
} interval;

/* The relative error of one rounding to f32, and a little for second-order terms. */
#define UNIT_ROUNDOFF (0x1p-24 * (1 + 0x1p-10))

/* Unlike fmin and fmax these compile to one instruction. They return b if either is NaN. */
static inline double smaller(double a, double b) { return a < b ? a : b; }
static inline double larger(double a, double b) { return a > b ? a : b; }

static inline interval exactly(double x) { return (interval){x, x, x}; }

static inline interval either(bool first, interval a, interval b) {
    return (interval){first ? a.value : b.value, first ? a.low : b.low, first ? a.high : b.high};
}

/* An infinity stays a point, whatever the error. */
static inline interval around(double x, double error) {
    error = fabs(x) == INFINITY ? 0 : error;
    return (interval){x, x - error, x + error};
}

/* Accepts every result. oneDNN promises nothing after a NaN or an overflow. */
static inline interval anything(void) { return (interval){NAN, -INFINITY, INFINITY}; }
static inline bool is_anything(interval x) { return x.low == -INFINITY && x.high == INFINITY; }

static inline bool is_in_f32_range(interval x) { return (x.low >= -FLT_MAX) & (x.high <= FLT_MAX); }
static inline bool is_point(interval x) { return x.low == x.high; }
static inline double magnitude(interval x) { return larger(-x.low, x.high); }

/* Whether x is exactly an f32. Denormals do not count, since hardware may flush them to zero. */
static inline bool fits_f32(double x) { return (fabs(x) >= FLT_MIN ? (double)(float)x : 0) == x; }

/* 2^floor(log2 |x|) */
static inline double binade(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits &= UINT64_C(0x7ff0000000000000);
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline bool is_power_of_two(double x) { return (x != 0) & (binade(x) == fabs(x)); }

static inline interval widened(interval x, double error) {
    return (interval){x.value, x.low - error, x.high + error};
}

/* The most that `count` roundings, or a flush to zero, can change a value of that size. */
static inline double rounding_error(double size, double count) {
    return count * UNIT_ROUNDOFF * size + FLT_MIN;
}

/* x after one rounding to f32. */
static inline interval rounded(interval x) {
    return widened(x, (is_point(x) & fits_f32(x.low)) ? 0 : rounding_error(magnitude(x), 1));
}

/* How many roundings of its terms' summed magnitudes an f32 sum may be off, in any order. Forming
 * each term takes `term_roundings`, and each addition takes one more.
 *
 * A sum is on a grid if its right terms are multiples of one step, and their magnitudes add up to
 * at most 2^24 steps. Every right partial sum is then an f32, so an addition can only round what
 * the terms were off by. That at most doubles it, and the growth of the sum adds two roundings. */
static inline double sum_roundings(double terms, double term_roundings, bool is_on_grid) {
    double most = larger(terms - 1, 0) + term_roundings;
    return !is_on_grid ? most : term_roundings == 0 ? 0 : smaller(most, 2 * term_roundings + 2);
}

/* The sum, given those roundings and the summed magnitudes. */
static inline interval summed(double sum, double size, double roundings) {
    return either(size <= FLT_MAX,
                  around(sum, roundings == 0 ? 0 : rounding_error(size, roundings)), anything());
}

/* A multiplier that a kernel computes from several scales, and so may not know exactly. */
typedef struct {
    double value;
    double roundings; /* the most that forming it can take; 0 if every order is exact */
} factor;

/* a * b / divisor. A kernel may take the steps in any order, and divide through a reciprocal. A
 * step with a power of two is exact. */
static inline factor factor_of(double a, double b, double divisor) {
    double product_alone = (is_power_of_two(a) | is_power_of_two(b)) ? 0 : 1;
    double with_division = 1 + (a != 1 ? 1.0 : 0.0) + (b != 1 ? 1.0 : 0.0);
    return (factor){a * b / divisor, is_power_of_two(divisor) ? product_alone : with_division};
}

/* x * by in f32. The multiplication adds one rounding to those of the factor. */
static inline interval multiplied(interval x, factor by) {
    double a = x.low * by.value, b = x.high * by.value;
    interval product = {x.value * by.value, smaller(a, b), larger(a, b)};
    bool is_exact = ((a == 0) & (b == 0)) |
                    ((by.roundings == 0) & (((a == b) & fits_f32(a)) | (by.value == 1)));
    double error = is_exact ? 0 : rounding_error(magnitude(product), by.roundings + 1);
    return either(is_in_f32_range(x), widened(product, error), anything());
}

static inline interval scaled(interval x, double scale) {
    return multiplied(x, (factor){scale, 0});
}

/* a + b in f32. */
static inline interval added(interval a, interval b) {
    interval sum = {a.value + b.value, a.low + b.low, a.high + b.high};
    bool is_exact = (magnitude(b) == 0) | (is_point(sum) & fits_f32(sum.low));
    double error = is_exact ? 0 : rounding_error(magnitude(sum), 1);
    return either(is_in_f32_range(a) & is_in_f32_range(b), widened(sum, error), anything());
}

/* The smallest interval that holds both, with the value of the first. */
static inline interval hull(interval a, interval b) {
    interval both = {a.value, smaller(a.low, b.low), larger(a.high, b.high)};
    return either(!isnan(a.low) != !isnan(b.low), anything(), both);
}
