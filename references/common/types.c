/* Rounding to each data type, what a correct conversion may give, and encoding and decoding. */
#include "references/common/types.h"

#include "references/common/vectorize.h"

const type_traits types[TYPE_COUNT] = {
    [QB_NO_TYPE] = {"undef", 0, false, 0, 0, 0, 0, 0},
    [QB_F32] = {"f32", 32, false, -FLT_MAX, FLT_MAX, 23, 127, INFINITY},
    [QB_BF16] = {"bf16", 16, false, -0x1.fep127, 0x1.fep127, 7, 127, INFINITY},
    [QB_F16] = {"f16", 16, false, -65504, 65504, 10, 15, INFINITY},
    [QB_S32] = {"s32", 32, true, INT32_MIN, INT32_MAX, 0, 0, INT32_MAX},
    [QB_S8] = {"s8", 8, true, -128, 127, 0, 0, 127},
    [QB_U8] = {"u8", 8, true, 0, 255, 0, 0, 255},
    [QB_F8_E5M2] = {"f8_e5m2", 8, false, -57344, 57344, 2, 15, INFINITY},
    [QB_F8_E4M3] = {"f8_e4m3", 8, false, -448, 448, 3, 7, NAN},
    [QB_S4] = {"s4", 4, true, -8, 7, 0, 0, 7},
    [QB_U4] = {"u4", 4, true, 0, 15, 0, 0, 15},
    [QB_F4_E2M1] = {"f4_e2m1", 4, false, -6, 6, 1, 1, 6},
    [QB_F4_E3M0] = {"f4_e3m0", 4, false, -16, 16, 0, 3, 16},
    [QB_E8M0] = {"e8m0", 8, false, 0x1p-127, 0x1p127, 0, 127, NAN},
    [QB_F64] = {"f64", 64, false, -DBL_MAX, DBL_MAX, 52, 1023, INFINITY},
};

static inline double clamped(const type_traits *type, double x) {
    return smaller(type->highest, larger(type->lowest, x));
}

static inline double round_integer(const type_traits *type, double x) {
    return to_multiple(clamped(type, x), 1);
}

static inline double round_float(const type_traits *type, double x) {
    double size = to_multiple(fabs(x), float_ulp(type, x)), overflow = type->overflow;
    return copysign(size > type->highest ? overflow : size, x);
}

static double round_e8m0(double x) {
    return fabs(x) < 0x1p128 ? larger(binade(x), types[QB_E8M0].lowest) : NAN;
}

double type_round(qb_type type, double x) {
    if (type == QB_E8M0)
        return round_e8m0(x);
    return types[type].is_integer ? round_integer(&types[type], x) : round_float(&types[type], x);
}

/* The largest f32 below 2^31: a kernel that saturates in f32 stops there. */
#define S32_TOP_IN_F32 2147483520.0

static interval accept_integer(qb_type type, interval x) {
    const type_traits *traits = &types[type];
    if (isnan(x.value))
        return anything();
    return (interval){clamped(traits, x.value),
                      round_integer(traits, is_point(x) && x.low <= INT32_MAX
                                                ? x.low
                                                : smaller(x.low, S32_TOP_IN_F32)),
                      round_integer(traits, x.high)};
}

/* Widens x for two special cases. A kernel may round to f16 on its way to an f8. And f4_e3m0 has no
 * mantissa bit, so neither neighbour of a tie is even, and both are right. */
static interval with_other_roundings(qb_type type, interval x) {
    if (type == QB_F4_E3M0)
        return widened(x, magnitude(x) * DBL_EPSILON);
    if (type != QB_F8_E5M2 && type != QB_F8_E4M3)
        return x;
    return (interval){x.value, smaller(x.low, round_float(&types[QB_F16], x.low)),
                      larger(x.high, round_float(&types[QB_F16], x.high))};
}

interval type_accept(qb_type type, interval x) {
    const type_traits *traits = &types[type];
    if (is_anything(x))
        return anything();
    if (traits->is_integer)
        return accept_integer(type, x);
    if (isnan(x.value))
        return isfinite(traits->overflow) ? anything() : x;
    if (type == QB_E8M0)
        return x.low > 0 ? (interval){round_e8m0(x.value), round_e8m0(x.low), round_e8m0(x.high)}
                         : anything();
    x = with_other_roundings(type, x);
    interval ends = {x.value, round_float(traits, x.low), round_float(traits, x.high)};
    if (isnan(ends.low) && isnan(ends.high) && x.low < 0 && x.high > 0)
        return anything();
    if (isfinite(traits->overflow))
        ends.value = clamped(traits, x.value);
    /* Conversions to bf16 flush denormals. */
    if (type == QB_BF16 && magnitude(x) < FLT_MIN)
        return hull(ends, exactly(0));
    return ends;
}

/* One loop serves all types: an integer is treated as a float whose ULP is always 1, and whose
 * range is clamped. A NaN, or a float that overflows, fails the comparisons, and so stays unsure.
 */
VECTORIZED static int screen(type_traits type, const interval *expected, const double *got,
                             int count, int64_t *restrict unsure, worst_errors *worst) {
    double least = type.is_integer ? 1 : two_to(1 - type.bias),
           most = type.is_integer ? 1 : type.highest;
    double precision = two_to(-type.mantissa_bits), most_ulps = worst->ulps, most_share = 0;
    double floor = type.is_integer ? type.lowest : -INFINITY,
           ceiling = type.is_integer ? type.highest : INFINITY;
    int64_t left = 0;
#define CLAMPED(x) smaller(ceiling, larger(floor, x))
#define STEP_AT(x) (larger(binade(smaller(fabs(x), most)), least) * precision)
#pragma omp simd reduction(+ : left) reduction(max : most_ulps, most_share)
    for (int i = 0; i < count; i++) {
        double low = CLAMPED(expected[i].low), high = CLAMPED(expected[i].high);
        double value = CLAMPED(expected[i].value), ulps = fabs(got[i] - value) / STEP_AT(value);
        bool is_sure = (got[i] >= to_multiple(low, STEP_AT(low))) &
                       (got[i] <= to_multiple(high, STEP_AT(high))) & (ulps < INFINITY) &
                       (expected[i].low > -INFINITY);
        unsure[i] = is_sure ? 0 : 1;
        left += is_sure ? 0 : 1;
        double share = share_of_bound((interval){value, low, high}, got[i], STEP_AT(value));
        most_ulps = larger(is_sure ? ulps : 0, most_ulps);
        most_share = larger(is_sure ? share : 0, most_share);
    }
    *worst = (worst_errors){most_ulps, larger(smaller(most_share, 1), worst->share)};
    return (int)left;
}

int type_screen(qb_type type, const interval *expected, const double *got, int count,
                int64_t *unsure, worst_errors *worst) {
    if (type != QB_E8M0)
        return screen(types[type], expected, got, count, unsure, worst);
    for (int i = 0; i < count; i++)
        unsure[i] = 1;
    return count;
}

/* A small float is a double with fewer bits: shift its magnitude into place and correct the bias.
 * That maps denormals to denormals, so they need no case of their own. */
VECTORIZED static void decode_floats(type_traits type, const uint32_t *codes, int count,
                                     double *values) {
    uint32_t sign = 1U << (type.bits - 1);
    double rebias = two_to(1023 - type.bias);
    double infinity = isinf(type.overflow) ? 2 * binade(type.highest) : NAN;
    for (int i = 0; i < count; i++) {
        uint64_t bits = (uint64_t)(codes[i] & (sign - 1)) << (52 - type.mantissa_bits);
        double size;
        memcpy(&size, &bits, sizeof size);
        size *= rebias;
        size = size <= type.highest ? size : size == infinity ? INFINITY : NAN;
        values[i] = codes[i] & sign ? -size : size;
    }
}

VECTORIZED static void encode_floats(type_traits type, const double *values, int count,
                                     uint32_t *codes) {
    uint64_t sign = UINT64_C(1) << (type.bits - 1), shift = (uint64_t)(52 - type.mantissa_bits);
    double rebias = two_to(type.bias - 1023), infinity = 2 * binade(type.highest);
    for (int i = 0; i < count; i++) {
        double x = round_float(&type, values[i]);
        double size = smaller(infinity, fabs(x)) * rebias;
        uint64_t bits, signed_bits;
        memcpy(&bits, &size, sizeof bits);
        memcpy(&signed_bits, &x, sizeof signed_bits);
        /* A NaN keeps all its exponent bits, and gains all of its mantissa's. */
        bits = isnan(size) ? UINT64_MAX : bits;
        codes[i] = (uint32_t)((bits >> shift & (sign - 1)) | (-(signed_bits >> 63) & sign));
    }
}

VECTORIZED static void decode_f32(const uint32_t *codes, int count, double *values) {
    for (int i = 0; i < count; i++) {
        float x;
        memcpy(&x, &codes[i], sizeof x);
        values[i] = x;
    }
}

VECTORIZED static void encode_f32(const double *values, int count, uint32_t *codes) {
    for (int i = 0; i < count; i++) {
        float x = (float)values[i];
        memcpy(&codes[i], &x, sizeof x);
    }
}

VECTORIZED static void decode_integers(type_traits type, const uint32_t *codes, int count,
                                       double *values) {
    uint32_t sign = type.lowest < 0 ? 1U << (type.bits - 1) : 0;
    for (int i = 0; i < count; i++)
        values[i] = (int32_t)((codes[i] ^ sign) - sign);
}

VECTORIZED static void encode_integers(type_traits type, const double *values, int count,
                                       uint32_t *codes) {
    uint32_t mask = UINT32_MAX >> (32 - type.bits);
    for (int i = 0; i < count; i++)
        codes[i] = (uint32_t)(int32_t)round_integer(&type, larger(values[i], type.lowest)) & mask;
}

void type_decode(qb_type type, const uint32_t *codes, int count, double *values) {
    if (type == QB_F32)
        decode_f32(codes, count, values);
    else if (types[type].is_integer)
        decode_integers(types[type], codes, count, values);
    else if (type != QB_E8M0)
        decode_floats(types[type], codes, count, values);
    else
        for (int i = 0; i < count; i++)
            values[i] = codes[i] == 255 ? NAN : two_to((int)codes[i] - 127);
}

void type_encode(qb_type type, const double *values, int count, uint32_t *codes) {
    if (type == QB_F32)
        encode_f32(values, count, codes);
    else if (types[type].is_integer)
        encode_integers(types[type], values, count, codes);
    else if (type != QB_E8M0)
        encode_floats(types[type], values, count, codes);
    else
        for (int i = 0; i < count; i++) {
            double x = round_e8m0(values[i]);
            codes[i] = isnan(x) ? 255 : (uint32_t)(ilogb(x) + 127);
        }
}
