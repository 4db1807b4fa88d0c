/* The sum of two int8 inputs into int8, in intrinsics. It moves so little memory that the
 * conversions limit its speed, and compilers spend twice the instructions on those: they neither
 * widen straight from memory nor saturate by packing. */
#pragma once

#include "loops.h"

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,fma")))

INLINE void prefetch(term a, term b, strip dst, int64_t i) {
    __builtin_prefetch((char *)a.strip.data + i + BYTES_AHEAD);
    __builtin_prefetch((char *)b.strip.data + i + BYTES_AHEAD);
    __builtin_prefetch((char *)dst.data + i + BYTES_AHEAD, 1);
}

AVX2 INLINE __m256 widen_8(qb_type type, term t, int64_t i) {
    __m128i bytes = _mm_loadl_epi64((const void *)((char *)t.strip.data + i));
    return _mm256_cvtepi32_ps(type == QB_S8 ? _mm256_cvtepi8_epi32(bytes)
                                            : _mm256_cvtepu8_epi32(bytes));
}

AVX2 INLINE int64_t add_bytes_256(qb_type left, qb_type right, term a, term b, strip dst,
                                  int64_t count) {
    int64_t i = 0;
    for (; i + 32 <= count; i += 32) {
        prefetch(a, b, dst, i);
        __m256i sums[4];
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++)
            sums[j] = _mm256_cvtps_epi32(a.scale * widen_8(left, a, i + 8 * j) +
                                         b.scale * widen_8(right, b, i + 8 * j));
        __m256i low = _mm256_packs_epi32(sums[0], sums[1]);
        __m256i high = _mm256_packs_epi32(sums[2], sums[3]);
        __m256i bytes =
            dst.type == QB_S8 ? _mm256_packs_epi16(low, high) : _mm256_packus_epi16(low, high);
        /* The pack instructions work within 128-bit lanes, so a permutation restores the order. */
        __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        _mm256_storeu_si256((void *)((char *)dst.data + i),
                            _mm256_permutevar8x32_epi32(bytes, order));
    }
    return i;
}

AVX512 INLINE __m512 widen_16(qb_type type, term t, int64_t i) {
    __m128i bytes = _mm_loadu_si128((const void *)((char *)t.strip.data + i));
    return _mm512_cvtepi32_ps(type == QB_S8 ? _mm512_cvtepi8_epi32(bytes)
                                            : _mm512_cvtepu8_epi32(bytes));
}

AVX512 INLINE int64_t add_bytes_512(qb_type left, qb_type right, term a, term b, strip dst,
                                    int64_t count) {
    int64_t i = 0;
    for (; i + 64 <= count; i += 64) {
        prefetch(a, b, dst, i);
        __m512i sums[4];
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++)
            sums[j] = _mm512_cvtps_epi32(a.scale * widen_16(left, a, i + 16 * j) +
                                         b.scale * widen_16(right, b, i + 16 * j));
        __m512i low = _mm512_packs_epi32(sums[0], sums[1]);
        __m512i high = _mm512_packs_epi32(sums[2], sums[3]);
        __m512i bytes =
            dst.type == QB_S8 ? _mm512_packs_epi16(low, high) : _mm512_packus_epi16(low, high);
        __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
        _mm512_storeu_si512((char *)dst.data + i, _mm512_permutexvar_epi32(order, bytes));
    }
    return i;
}

/* Whether these loops apply: all three types are int8, and the scales are so small that no sum
 * overflows the int32 that it is packed from. */
INLINE bool adds_bytes(term a, term b, strip dst) {
    return width_of(a.strip.type) == 1 && width_of(b.strip.type) == 1 && width_of(dst.type) == 1 &&
           fabsf(a.scale) + fabsf(b.scale) < 0x1p22F;
}

/* Adds as many whole vectors as it can, and evaluates to the number of elements done. */
#define ADD_BYTES(loop, a, b, dst, count)                                                          \
    (!adds_bytes(a, b, dst)            ? 0                                                         \
     : (a).strip.type > (b).strip.type ? loop(QB_S8, QB_U8, b, a, dst, count)                      \
     : (a).strip.type < (b).strip.type ? loop(QB_S8, QB_U8, a, b, dst, count)                      \
     : (a).strip.type == QB_S8         ? loop(QB_S8, QB_S8, a, b, dst, count)                      \
                                       : loop(QB_U8, QB_U8, a, b, dst, count))

AVX2 static int64_t add_bytes_avx2(const term *a, const term *b, const strip *dst, int64_t count) {
    return ADD_BYTES(add_bytes_256, *a, *b, *dst, count);
}

AVX512 static int64_t add_bytes_avx512(const term *a, const term *b, const strip *dst,
                                       int64_t count) {
    return ADD_BYTES(add_bytes_512, *a, *b, *dst, count);
}
