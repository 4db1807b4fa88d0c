/* Loads one element as f32, and stores one from f32. When inlined with a constant type, each of
 * these becomes a few vector instructions without a branch. */
#pragma once

#include "qbench/backend.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

INLINE int64_t width_of(qb_type type) {
    return type == QB_F32 || type == QB_S32 ? 4 : type == QB_BF16 ? 2 : 1;
}

typedef union {
    float value;
    uint32_t bits;
} word;

INLINE float load(qb_type type, const void *data, int64_t i) {
    switch (type) {
    case QB_BF16:
        return (word){.bits = (uint32_t)((const uint16_t *)data)[i] << 16}.value;
    case QB_S32:
        return (float)((const int32_t *)data)[i];
    case QB_S8:
        return ((const int8_t *)data)[i];
    case QB_U8:
        return ((const uint8_t *)data)[i];
    default:
        return ((const float *)data)[i];
    }
}

/* Between 2^23 and 2^24 the floats are exactly the integers. So adding 1.5 * 2^23 rounds x to
 * nearest even, and leaves the result in the low bits. The bits rise with the value, so the
 * clamping is done on them: compilers do that better for integers. */
INLINE uint8_t nearest_byte(float x, int32_t least, int32_t most) {
    const word zero = {.value = 0x1.8p23F};
    int32_t bits = (int32_t)(word){.value = x + zero.value}.bits;
    least += (int32_t)zero.bits;
    most += (int32_t)zero.bits;
    bits = bits > least ? bits : least;
    return (uint8_t)(bits < most ? bits : most);
}

/* Adding 0x7fff and the lowest kept bit rounds to nearest even. A NaN is replaced, since its carry
 * could reach the sign. */
INLINE uint16_t nearest_bf16(float x) {
    uint32_t bits = (word){.value = x}.bits;
    return (uint16_t)((isnan(x) ? 0x7fc00000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/* INT32_MAX is not a float. The nearest float below it lacks the low 7 bits, which are put back on
 * saturation. */
INLINE int32_t nearest_s32(float x) {
    float within = x >= 0x1p31F ? 0x1.fffffep30F : x > -0x1p31F ? x : -0x1p31F;
    return (int32_t)rintf(within) | (x >= 0x1p31F ? 127 : 0);
}

INLINE void store(qb_type type, void *data, int64_t i, float x) {
    switch (type) {
    case QB_BF16:
        ((uint16_t *)data)[i] = nearest_bf16(x);
        break;
    case QB_S32:
        ((int32_t *)data)[i] = nearest_s32(x);
        break;
    case QB_S8:
        ((uint8_t *)data)[i] = nearest_byte(x, INT8_MIN, INT8_MAX);
        break;
    case QB_U8:
        ((uint8_t *)data)[i] = nearest_byte(x, 0, UINT8_MAX);
        break;
    default:
        ((float *)data)[i] = x;
    }
}
