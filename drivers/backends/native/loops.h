/* The SIMD loops. Each is written once, and inlined for a list of type combinations that it handles
 * in one pass. Other combinations take several passes, through a tile of f32 that stays in the L1
 * cache. */
#pragma once

#include "element.h"
#include "kernel.h"

/* Consecutive elements of a tensor or of a tile. */
typedef struct {
    qb_type type;
    void *data;
} strip;

/* The hardware prefetcher stops at each page boundary, so the loops prefetch for themselves. They
 * do so between chunks, since compilers do not vectorize a loop that contains a prefetch. */
enum { CHUNK = 128, CACHE_LINE = 64, BYTES_AHEAD = 1024 };

INLINE int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

INLINE void prefetch_chunk(qb_type type, strip s, int64_t first) {
#pragma GCC unroll 8
    for (int64_t at = 0; at < CHUNK * width_of(type); at += CACHE_LINE)
        __builtin_prefetch((char *)s.data + first * width_of(type) + at + BYTES_AHEAD);
}

typedef enum { UNIFORM, BY_ELEMENT, RELU } formula;

/* dst = (src - zero) * scale + shift, with one value of each for UNIFORM, and one for each element
 * for BY_ELEMENT. RELU only multiplies what is not positive by `scale`. */
typedef struct {
    formula formula;
    const float *zero, *scale, *shift;
} mapping;

INLINE void map_as(qb_type from, qb_type to, strip src, strip dst, mapping m, int64_t count) {
    float zero = *m.zero, scale = *m.scale, shift = *m.shift;
    for (int64_t first = 0; first < count; first += CHUNK) {
        int64_t end = smaller(first + CHUNK, count);
        prefetch_chunk(from, src, first);
        prefetch_chunk(to, dst, first);
        if (m.formula == UNIFORM) {
#pragma omp simd
            for (int64_t i = first; i < end; i++)
                store(to, dst.data, i, (load(from, src.data, i) - zero) * scale + shift);
        } else if (m.formula == BY_ELEMENT) {
#pragma omp simd
            for (int64_t i = first; i < end; i++)
                store(to, dst.data, i,
                      (load(from, src.data, i) - m.zero[i]) * m.scale[i] + m.shift[i]);
        } else {
#pragma omp simd
            for (int64_t i = first; i < end; i++) {
                float x = load(from, src.data, i);
                store(to, dst.data, i, x * (x > 0 ? 1 : scale));
            }
        }
    }
}

/* Returns false, and does nothing, unless the two types are the same or one of them is f32. */
INLINE bool map(strip src, strip dst, mapping m, int64_t count) {
#define FUSE(from, to)                                                                             \
    if (src.type == (from) && dst.type == (to))                                                    \
    return map_as(from, to, src, dst, m, count), true
#define FUSE_WITH_F32(type)                                                                        \
    FUSE(QB_F32, type);                                                                            \
    FUSE(type, QB_F32);                                                                            \
    FUSE(type, type)
    FUSE(QB_F32, QB_F32);
    FUSE_WITH_F32(QB_BF16);
    FUSE_WITH_F32(QB_S32);
    FUSE_WITH_F32(QB_S8);
    FUSE_WITH_F32(QB_U8);
    return false;
#undef FUSE
#undef FUSE_WITH_F32
}

typedef struct {
    strip strip;
    float scale;
} term;

INLINE void add_as(qb_type left, qb_type right, qb_type to, term a, term b, strip dst,
                   int64_t count) {
    for (int64_t first = 0; first < count; first += CHUNK) {
        int64_t end = smaller(first + CHUNK, count);
        prefetch_chunk(left, a.strip, first);
        prefetch_chunk(right, b.strip, first);
        prefetch_chunk(to, dst, first);
#pragma omp simd
        for (int64_t i = first; i < end; i++)
            store(to, dst.data, i,
                  a.scale * load(left, a.strip.data, i) + b.scale * load(right, b.strip.data, i));
    }
}

/* Returns false, and does nothing, for types that are not listed. Every type can be added to
 * f32. */
INLINE bool add(term a, term b, strip dst, int64_t count) {
#define FUSE(left, right, to)                                                                      \
    if (a.strip.type == (left) && b.strip.type == (right) && dst.type == (to))                     \
    return add_as(left, right, to, a, b, dst, count), true
    if (a.strip.type > b.strip.type) {
        term lower = b;
        b = a;
        a = lower;
    }
    FUSE(QB_F32, QB_F32, QB_F32);
    FUSE(QB_F32, QB_BF16, QB_F32);
    FUSE(QB_F32, QB_S32, QB_F32);
    FUSE(QB_F32, QB_S8, QB_F32);
    FUSE(QB_F32, QB_U8, QB_F32);
    FUSE(QB_BF16, QB_BF16, QB_BF16);
    FUSE(QB_BF16, QB_BF16, QB_F32);
    FUSE(QB_S8, QB_S8, QB_S8);
    FUSE(QB_S8, QB_U8, QB_S8);
    FUSE(QB_S8, QB_U8, QB_U8);
    FUSE(QB_U8, QB_U8, QB_U8);
    return false;
#undef FUSE
}
