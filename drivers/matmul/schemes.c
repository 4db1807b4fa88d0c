/* Settings that work only together, which the fuzzer's independent draws would seldom meet. */
#include "drivers/matmul/matmul.h"

#include "harness/fuzz/random.h"

G_GNUC_PRINTF(3, 4) static void set(problem *p, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    problem_set(p, name, text, NULL);
}

/* Returns the size of the groups, to a multiple of which it rounds K up. */
static int draw_group(GRand *random, problem *p) {
    static const int groups[] = {16, 32, 32, 32, 64, 128};
    int group = PICK(random, groups), last = p->dims.rank - 1;
    matmul_sizes *sizes = (matmul_sizes *)p->sizes;
    int64_t length = (sizes->src.dims[last] / group + 1 + below(random, 2)) * group;
    sizes->src.dims[last] = sizes->weights.dims[last - 1] = length;
    return group;
}

/* Scales or zero points of the weights: by output channel, and by group unless that is 0. */
static void set_by_channel(problem *p, const char *name, const char *others, const char *type,
                           int group) {
    if (group)
        set(p, name, "%swei:per_ocic:%s:%dx1", others, type, group);
    else
        set(p, name, "%swei:per_oc:%s", others, type);
}

/* Integer weights as models store them, with a src of floats or of integers. */
static void draw_quantization(GRand *random, problem *p) {
    static const char *const floats[] = {"f32", "f32", "f32", "bf16", "bf16", "f16"};
    static const char *const integers[] = {"s8", "s8", "s8", "u8", "s4", "u4"};
    static const char *const results[] = {"f32", "f32", "bf16", "s32", "s8", "u8"};
    const char *real = PICK(random, floats), *weights = PICK(random, integers);
    int group = one_in(random, 2) ? draw_group(random, p) : 0;
    char others[48] = "";
    if (one_in(random, 2)) {
        set(p, "dt", "%s:%s:%s", real, weights, one_in(random, 4) ? "f32" : real);
        set(p, "attr-fpmath", "%s:true", one_in(random, 2) ? "strict" : "bf16");
    } else {
        set(p, "dt", "%c8:%s:%s", "su"[below(random, 2)], weights, PICK(random, results));
        if (group && one_in(random, 2))
            g_snprintf(others, sizeof others, "src:per_ocic:%s:1x%d+", real, group);
    }
    if (!*others && one_in(random, 3))
        g_strlcpy(others, "src:common:0.3+dst:common:0.5+", sizeof others);
    if (!one_in(random, 4))
        set_by_channel(p, "attr-scales", others, real, group);
    if (one_in(random, 3))
        set_by_channel(p, "attr-zero-points", "", PICK(random, integers), group);
}

void coordinate_matmul(GRand *random, problem *p) {
    matmul *m = (matmul *)p->own;
    if (!m->calls_gemm && one_in(random, 6))
        draw_quantization(random, p);
    /* A library cannot choose a layout for dims that it does not know. */
    for (qb_role t = QB_SRC; t <= QB_DST && (m->runtime.src || m->runtime.weights); t++)
        if (tag_is_open(m->layer.tags[t].text))
            m->layer.tags[t] = (tag){"abx"};
}
