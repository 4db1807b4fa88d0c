/* Runs a kernel over a range of elements, one L1-sized tile at a time. The loops are compiled here
 * once for each ISA. */
#include "loops.h"
#ifdef __x86_64__
#include "bytes_x86.h"
#endif

#include <string.h>

enum { TILE = 1024 };

/* The loops as they were compiled for one ISA. */
typedef struct {
    bool (*map)(const strip *src, const strip *dst, const mapping *m, int64_t count);
    bool (*add)(const term *a, const term *b, const strip *dst, int64_t count);
    int64_t (*add_bytes)(const term *a, const term *b, const strip *dst,
                         int64_t count); /* or NULL */
} loops;

static strip strip_of(const qb_tensor *t, int64_t first) {
    return (strip){t->type, (char *)t->data + first * width_of(t->type)};
}

static term term_of(const kernel *k, int source, int64_t first) {
    return (term){strip_of(k->sources[source], first), k->scales[source]};
}

static void copy_scaled(loops with, term src, strip dst, int64_t count) {
    const float zero = 0, no_shift = -0.0F;
    with.map(&src.strip, &dst, &(mapping){UNIFORM, &zero, &src.scale, &no_shift}, count);
}

/* Partial sums go to the tile, and only the last step writes dst, since dst may be the first
 * source. */
static void sum_tile(loops with, const kernel *k, strip tile, int64_t first, int64_t count) {
    strip dst = strip_of(k->dst, first);
    term total = term_of(k, 0, first), partial = {tile, 1};
    for (int s = 1; s < k->source_count; s++, total = partial) {
        term next = term_of(k, s, first);
        if (s == k->source_count - 1 && with.add(&total, &next, &dst, count))
            return;
        if (!with.add(&total, &next, &tile, count)) {
            copy_scaled(with, total, tile, count);
            with.add(&partial, &next, &tile, count);
        }
    }
    if (total.strip.type != QB_F32) {
        copy_scaled(with, total, tile, count);
        total = partial;
    }
    copy_scaled(with, total, dst, count);
}

/* Maps up to `count` elements, stopping early where the scale or zero point changes. Returns how
 * many it did. */
static int64_t map_tile(loops with, const kernel *k, strip tile, int64_t first, int64_t count) {
    mapping m = {RELU, &k->slope, &k->slope, &k->slope};
    if (k->operation == NATIVE_AFFINE) {
        const channels *c = &k->channels;
        int64_t at = c->period == 1 ? 0 : first / c->run % c->period;
        m = (mapping){c->run == 1 ? BY_ELEMENT : UNIFORM, c->zero + at, c->scale + at,
                      c->shift + at};
        if (c->period > 1)
            count = smaller(count, c->run == 1 ? c->period - at : c->run - first % c->run);
    }
    strip src = strip_of(k->sources[0], first), dst = strip_of(k->dst, first);
    if (!with.map(&src, &dst, &m, count)) {
        with.map(&src, &tile, &m, count);
        copy_scaled(with, (term){tile, 1}, dst, count);
    }
    return count;
}

static void walk(loops with, const kernel *k, int64_t first, int64_t end) {
    if (k->operation == NATIVE_COPY) {
        memmove(strip_of(k->dst, first).data, strip_of(k->sources[0], first).data,
                (size_t)((end - first) * width_of(k->dst->type)));
        return;
    }
    _Alignas(64) float values[TILE];
    strip tile = {QB_F32, values};
    if (with.add_bytes && k->source_count == 2) {
        term a = term_of(k, 0, first), b = term_of(k, 1, first);
        strip dst = strip_of(k->dst, first);
        first += with.add_bytes(&a, &b, &dst, end - first);
    }
    for (int64_t count; first < end; first += count) {
        count = smaller(TILE, end - first);
        if (k->operation == NATIVE_SUM)
            sum_tile(with, k, tile, first, count);
        else
            count = map_tile(with, k, tile, first, count);
    }
}

/* Defines the loops for one ISA, by a target attribute on each function. The module as a whole is
 * built for the baseline ISA, so that it loads on any CPU. */
#define DEFINE_LEVEL(name, add_bytes, ...)                                                         \
    __VA_ARGS__ static bool map_##name(const strip *src, const strip *dst, const mapping *m,       \
                                       int64_t count) {                                            \
        return map(*src, *dst, *m, count);                                                         \
    }                                                                                              \
    __VA_ARGS__ static bool add_##name(const term *a, const term *b, const strip *dst,             \
                                       int64_t count) {                                            \
        return add(*a, *b, *dst, count);                                                           \
    }                                                                                              \
    static void walk_##name(const kernel *k, int64_t first, int64_t end) {                         \
        walk((loops){map_##name, add_##name, add_bytes}, k, first, end);                           \
    }

DEFINE_LEVEL(baseline, NULL, )
#ifdef __x86_64__
DEFINE_LEVEL(sse41, NULL, __attribute__((target("sse4.1"))))
DEFINE_LEVEL(avx2, add_bytes_avx2, AVX2)
DEFINE_LEVEL(avx512, add_bytes_avx512, AVX512)
#endif

int native_levels(isa_level levels[MAX_LEVELS]) {
    int count = 0;
    levels[count++] = (isa_level){"baseline", true, walk_baseline};
#ifdef __x86_64__
#define HAS __builtin_cpu_supports
    levels[count++] = (isa_level){"sse41", HAS("sse4.1"), walk_sse41};
    levels[count++] = (isa_level){"avx2", HAS("avx2") && HAS("fma"), walk_avx2};
    levels[count++] = (isa_level){
        "avx512_core", HAS("avx512bw") && HAS("avx512vl") && HAS("avx512dq"), walk_avx512};
#endif
    return count;
}
