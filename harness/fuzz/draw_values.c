/* Random numbers, data types and attributes. */
#include "harness/fuzz/kinds.h"

#include "references/common/algorithms.h"
#include "references/common/types.h"

void draw_boolean(const drawing *d) {
    g_string_append(d->out, one_in(d->random, 2) ? "true" : "false");
}

void draw_choice(const drawing *d) {
    int count = (int)g_strv_length((GStrv)d->field->choices);
    g_string_append(d->out, d->field->choices[below(d->random, count)]);
}

/* Small enough to be a size, or a mask over the dims. */
void draw_integer(const drawing *d) {
    g_string_append_printf(d->out, "%d", (int)d->field->min + below(d->random, 1 << d->rank));
}

/* Kernels have short cuts for some values, and for those that a narrow type holds exactly. */
float any_float(GRand *random) {
    static const float special[] = {0,  1,     1,      -1,   0.5F, 0.5F, 2,       2,
                                    -2, 0.25F, -0.25F, 1.5F, 3,    6,    1.0F / 6};
    if (!one_in(random, 3))
        return PICK(random, special);
    double reach = one_in(random, 6) ? 12 : 3;
    double size = exp2(g_rand_double_range(random, -reach, reach));
    return (float)(one_in(random, 4) ? -size : size);
}

void draw_float(const drawing *d) { print_float(d->out, any_float(d->random)); }

static qb_type any_type(GRand *random) {
    static const qb_type common[] = {QB_F32, QB_F32, QB_BF16, QB_S32, QB_S8, QB_S8, QB_U8, QB_U8};
    return one_in(random, 4) ? (qb_type)(1 + below(random, TYPE_COUNT - 1)) : PICK(random, common);
}

void draw_type(const drawing *d) { g_string_append(d->out, types[any_type(d->random)].name); }

void draw_algorithm(const drawing *d) {
    g_string_append(d->out, algorithm_names[below(d->random, ALGORITHM_COUNT)]);
}

void draw_fpmath(const drawing *d) {
    static const char *const modes[] = {"bf16", "f16", "tf32", "any", "bf16:true", "strict:true"};
    g_string_append(d->out, PICK(d->random, modes));
}

int any_mask(GRand *random, int rank) {
    int every_dim = (1 << rank) - 1;
    const int usual[] = {0, 0, 0, 1, 1, 2, 2, every_dim};
    return (one_in(random, 4) ? below(random, every_dim + 1) : PICK(random, usual)) & every_dim;
}

static int any_zero_point(GRand *random) {
    static const int usual[] = {0, 1, 1, -1, 2, 3, -5, 7, 64, 127, 128, -128, 255};
    return PICK(random, usual);
}

static int any_divisor(GRand *random, int64_t size) {
    static const int groups[] = {1, 2, 3, 4, 8, 16, 32, 32, 64};
    int group = PICK(random, groups);
    while (size % group)
        group--;
    return group;
}

static void draw_quantizer(const drawing *d, int tensor, const qb_tensor *of) {
    static const qb_type scale_types[] = {QB_BF16, QB_F16, QB_E8M0, QB_F8_E4M3, QB_F8_E5M2};
    static const qb_type zero_point_types[] = {QB_S8, QB_U8, QB_S4, QB_U4};
    bool is_scale = d->field->type == &scales_value;
    int rank = of->rank, mask = any_mask(d->random, rank);
    if (tensor == QB_WEIGHTS && one_in(d->random, 3))
        mask = policy_mask(d->problem, QB_WEIGHTS, PER_OC);
    bool has_groups = mask && rank >= 2 && one_in(d->random, 6);
    if (has_groups && one_in(d->random, 2))
        mask |= 3 << (rank - 2);
    g_string_append_printf(d->out, "%s%s:%d", d->out->len ? "+" : "",
                           quantized_tensor_names[tensor], mask);
    if (mask == 0 && is_scale)
        print_float(g_string_append_c(d->out, ':'), any_float(d->random));
    else if (mask == 0)
        g_string_append_printf(d->out, ":%d", any_zero_point(d->random));
    qb_type type = is_scale ? QB_F32 : QB_S32;
    if (one_in(d->random, 8))
        type = is_scale ? PICK(d->random, scale_types) : PICK(d->random, zero_point_types);
    g_string_append_printf(d->out, ":%s", types[type].name);
    for (int g = 0; g < 2 && has_groups; g++)
        g_string_append_printf(d->out, "%c%d", g ? 'x' : ':',
                               any_divisor(d->random, of->dims[rank - 2 + g]));
}

void draw_quantizers(const drawing *d) {
    plan pl;
    plan_make(&pl, d->problem);
    for (int i = 0; i < QUANTIZED_COUNT; i++) {
        const driver_tensor *t =
            driver_tensor_find(d->problem->driver, quantized_role(i), i == QB_SRC1);
        /* The problem may lack the tensor until a later field adds it. */
        const qb_tensor *of = qb_find(&pl.op, quantized_role(i), i == QB_SRC1);
        if (t && t->index == (i == QB_SRC1) && one_in(d->random, 2))
            draw_quantizer(d, i, of ? of : pl.tensors[0]);
    }
}

static void draw_sum(const drawing *d) {
    g_string_append(d->out, post_op_names[QB_POST_SUM]);
    print_float(g_string_append_c(d->out, ':'), any_float(d->random));
    if (!one_in(d->random, 4))
        return;
    g_string_append_printf(d->out, ":%d", one_in(d->random, 2) ? any_zero_point(d->random) : 0);
    if (one_in(d->random, 2))
        g_string_append_printf(d->out, ":%s", types[any_type(d->random)].name);
}

static void draw_function(const drawing *d) {
    qb_function f = {(qb_algorithm)below(d->random, ALGORITHM_COUNT)};
    do {
        f.alpha = any_float(d->random);
        f.beta = any_float(d->random);
    } while (invalid_parameters_reason(f));
    g_string_append_printf(d->out, "%s:%.9g:%.9g", algorithm_names[f.algorithm], f.alpha, f.beta);
}

static void draw_binary(const drawing *d) {
    /* A comparison gives 0 or 1, which hides earlier errors, so most draws are arithmetic. */
    int operation = below(d->random, 1 + (one_in(d->random, 3) ? QB_SELECT : QB_MAX));
    qb_type type = any_type(d->random);
    g_string_append_printf(d->out, "%s:%s:%d", binary_names[operation], types[type].name,
                           any_mask(d->random, d->rank));
    if (one_in(d->random, 4)) {
        g_string_append_c(d->out, ':');
        draw_tag(d);
    }
}

static void draw_prelu(const drawing *d) {
    g_string_append_printf(d->out, "%s:%d", post_op_names[QB_POST_PRELU],
                           any_mask(d->random, d->rank));
}

void draw_post_ops(const drawing *d) {
    static void (*const draws[])(const drawing *) = {draw_sum,      draw_sum,      draw_function,
                                                     draw_function, draw_function, draw_binary,
                                                     draw_binary,   draw_binary,   draw_prelu};
    static const int lengths[] = {1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6};
    int length =
        one_in(d->random, 16) ? 1 + below(d->random, MAX_POST_OPS) : PICK(d->random, lengths);
    /* Some chains are all of one kind, as a driver or a kernel may take no other. */
    bool is_uniform = one_in(d->random, 3);
    void (*draw)(const drawing *) = NULL;
    g_autofree char *previous = NULL;
    for (int i = 0; i < length; i++) {
        size_t start = g_string_append(d->out, i ? "+" : "")->len;
        if (!draw || !is_uniform)
            draw = PICK(d->random, draws);
        if (previous && one_in(d->random, 5))
            g_string_append(d->out, previous);
        else
            draw(d);
        g_free(previous);
        previous = g_strdup(d->out->str + start);
    }
}
