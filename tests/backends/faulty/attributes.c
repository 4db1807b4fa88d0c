/* Applies scales, zero points, the bias and post-ops, and plants the faults in those. */
#include "attributes.h"

#include "tensors.h"

#include "references/post_ops.h"

bool is_attribute(const qb_tensor *t) {
    return t->role == QB_BIAS || t->role == QB_OPERAND || t->role == QB_CONDITION ||
           t->role == QB_SCALES || t->role == QB_ZERO_POINTS || t->role == QB_COMPENSATION;
}

/* A binary operation scales each of its two inputs, and not its result. */
static bool scales_sources(const qb_op *op) { return strcmp(op->driver, "binary") == 0; }

const qb_tensor *scales_of_terms(const qb_op *op, qb_role input) {
    const qb_tensor *scales = qb_find(op, QB_SCALES, (int)input);
    if (!scales || input > QB_WEIGHTS || !qb_find(op, QB_WEIGHTS, 0) ||
        scales->rank != qb_find(op, input, 0)->rank)
        return NULL;
    return scales->dims[scales->rank - (input == QB_SRC ? 1 : 2)] != 1 ? scales : NULL;
}

static const qb_tensor *scales_of_sums(const qb_op *op, qb_role input) {
    return scales_of_terms(op, input) || scales_sources(op) ? NULL
                                                            : qb_find(op, QB_SCALES, (int)input);
}

static void subtract_zero_points(const fault *f, const qb_op *op, const qb_tensor *input,
                                 double *x) {
    const qb_tensor *zero_points = qb_find(op, QB_ZERO_POINTS, (int)input->role);
    const qb_tensor *scales = qb_find(op, QB_SCALES, QB_SRC);
    if (!zero_points)
        return;
    /* x * scale - zero is (x - zero / scale) * scale. */
    bool is_late = f->kind == FAULT_late_zero_point && input->role == QB_SRC && scales;
    g_autofree double *zero = load_broadcast(f, zero_points, input);
    g_autofree double *scale = is_late ? load_broadcast(f, scales, input) : NULL;
    for (int64_t i = 0, count = qb_element_count(input); i < count; i++)
        x[i] -= is_late ? zero[i] / scale[i] : zero[i];
}

/* x = x `how` t, unless t is NULL. */
static void combine(const fault *f, const qb_tensor *dst, double *x, qb_binary how,
                    const qb_tensor *t) {
    if (!t)
        return;
    g_autofree double *y = load_broadcast(f, t, dst);
    for (int64_t i = 0, count = qb_element_count(dst); i < count; i++)
        x[i] = how == QB_ADD ? x[i] + y[i] : how == QB_MUL ? x[i] * y[i] : x[i] / y[i];
}

void dequantize(const fault *f, const qb_op *op, const qb_tensor *input, double *x) {
    subtract_zero_points(f, op, input, x);
    combine(f, input, x, QB_MUL, scales_of_terms(op, input->role));
    if (scales_sources(op) && input->index < 2)
        combine(f, input, x, QB_MUL, qb_find(op, QB_SCALES, input->index ? QB_SRC1 : QB_SRC));
}

static void apply_post_op(const fault *f, const qb_op *op, int position, double *x) {
    const qb_tensor *dst = qb_find(op, QB_DST, 0), *operand = qb_find(op, QB_OPERAND, position);
    qb_post_op post_op = *op->post_ops[position];
    qb_tensor old = *dst;
    if (post_op.type && f->kind != FAULT_sum_no_type)
        old.type = post_op.type;
    if (f->kind == FAULT_sum_no_zero_point)
        post_op.zero_point = 0;
    int64_t count = qb_element_count(dst);
    g_autofree double *y = post_op.kind == QB_POST_SUM ? load(f, &old)
                           : operand                   ? load_broadcast(f, operand, dst)
                                                       : new_values(count);
    const qb_tensor *condition = qb_find(op, QB_CONDITION, position);
    g_autofree double *keeps = condition ? load(f, condition) : NULL;
    for (int64_t i = 0; keeps && i < count; i++)
        y[i] = keeps[i] != 0 ? NAN : y[i];
    bool swaps = f->kind == FAULT_swap_operands && post_op.kind == QB_POST_BINARY;
    for (int64_t i = 0; i < count; i++)
        x[i] = reference_post_op(&post_op, swaps ? y[i] : x[i], swaps ? x[i] : y[i]);
}

static bool is_moved_first(const fault *f, const qb_post_op *post_op) {
    return f->kind == FAULT_sum_first && post_op->kind == QB_POST_SUM;
}

static void apply_post_ops(const fault *f, const qb_op *op, double *x) {
    int skipped = f->kind == FAULT_skip_post_op ? (int)f->n : -1;
    for (int i = 0; i < op->post_op_count; i++)
        if (is_moved_first(f, op->post_ops[i]))
            apply_post_op(f, op, i, x);
    for (int i = 0; i < op->post_op_count; i++)
        if (!is_moved_first(f, op->post_ops[i]) && i != skipped)
            apply_post_op(f, op, i, x);
}

void apply_attributes(const fault *f, const qb_op *op, double *x) {
    const qb_tensor *dst = qb_find(op, QB_DST, 0), *src_scales = scales_of_sums(op, QB_SRC);
    combine(f, dst, x, QB_MUL, scales_of_sums(op, QB_WEIGHTS));
    if (f->kind != FAULT_scaled_bias)
        combine(f, dst, x, QB_MUL, src_scales);
    combine(f, dst, x, QB_ADD, qb_find(op, QB_BIAS, 0));
    if (f->kind == FAULT_scaled_bias)
        combine(f, dst, x, QB_MUL, src_scales);

    if (f->kind != FAULT_early_dst_scale)
        apply_post_ops(f, op, x);
    combine(f, dst, x, QB_DIV, qb_find(op, QB_SCALES, QB_DST));
    combine(f, dst, x, QB_ADD, qb_find(op, QB_ZERO_POINTS, QB_DST));
    if (f->kind == FAULT_early_dst_scale)
        apply_post_ops(f, op, x);
}

/* Each entry is minus the sum of dst over the dims outside the mask; times 128 for s8s8. */
void save_compensation(const fault *f, const qb_op *op) {
    const qb_tensor *dst = qb_find(op, QB_DST, 0);
    for (int kind = QB_S8S8_COMPENSATION; kind <= QB_ZERO_POINT_COMPENSATION; kind++) {
        const qb_tensor *t = qb_find(op, QB_COMPENSATION, kind);
        if (!t)
            continue;
        g_autofree double *x = read_values(dst), *sums = new_values(qb_element_count(t));
        for (int64_t i = 0, count = qb_element_count(dst); i < count; i++)
            sums[broadcast_index(t, dst, i)] -= x[i] * (kind == QB_S8S8_COMPENSATION ? 128 : 1);
        save(f, t, sums);
    }
}
