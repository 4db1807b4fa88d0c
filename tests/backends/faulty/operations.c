#include "faulty.h"

#include "references/eltwise.h"
#include "references/post_ops.h"

double accumulate(const kernel *k, double total, double term, int64_t number) {
    if (planted(k, FAULT_drop_term) && number == (int64_t)k->fault.n)
        return total;
    if (planted(k, FAULT_narrow_total))
        return narrowed(total + term, k->fault.n);
    if (planted(k, FAULT_clamp_total))
        return CLAMP(total + term, -k->fault.n - 1, k->fault.n);
    return total + term;
}

static void apply_post_op(const kernel *k, int position, const qb_tensor *dst, double *x) {
    qb_post_op op = *k->op->post_ops[position];
    qb_tensor old = *dst;
    if (op.type && !planted(k, FAULT_sum_no_type))
        old.type = op.type;
    if (planted(k, FAULT_sum_no_zero_point))
        op.zero_point = 0;
    g_autofree double *y =
        op.kind == QB_POST_SUM ? load(k, &old) : load_over(k, QB_OPERAND, position, 0, dst);
    bool swapped = planted(k, FAULT_swap_operands) && op.kind == QB_POST_BINARY;
    for (int64_t i = 0, count = qb_element_count(dst); i < count; i++)
        x[i] = reference_post_op(&op, swapped ? y[i] : x[i], swapped ? x[i] : y[i]);
}

static void apply_epilogue(const kernel *k, const qb_tensor *dst, double *x) {
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < k->op->post_op_count; i++) {
            bool early = planted(k, FAULT_sum_first) && k->op->post_ops[i]->kind == QB_POST_SUM;
            if (early == (round == 0) && !(planted(k, FAULT_skip_post_op) && i == (int)k->fault.n))
                apply_post_op(k, i, dst, x);
        }
}

void finish(const kernel *k, const qb_tensor *dst, double *x) {
    bool early = planted(k, FAULT_early_dst_scale);
    if (!early)
        apply_epilogue(k, dst, x);
    if (qb_find(k->op, QB_SCALES, QB_DST) || qb_find(k->op, QB_ZERO_POINTS, QB_DST)) {
        g_autofree double *scale = load_over(k, QB_SCALES, QB_DST, 1, dst);
        g_autofree double *zero_point = load_over(k, QB_ZERO_POINTS, QB_DST, 0, dst);
        for (int64_t i = 0, count = qb_element_count(dst); i < count; i++)
            x[i] = x[i] / scale[i] + zero_point[i];
    }
    if (early)
        apply_epilogue(k, dst, x);
    save(k, dst, x);
}

void compute_sum(const kernel *k) {
    const qb_tensor *dst = qb_find(k->op, QB_DST, 0), *src;
    g_autofree double *total = g_new0(double, (size_t)qb_element_count(dst) + 1);
    for (int input = 0; (src = qb_find(k->op, QB_SRC, input)); input++) {
        g_autofree double *x = load(k, src);
        for (int64_t i = 0, count = qb_element_count(dst); i < count; i++)
            total[i] = accumulate(k, total[i], k->op->scales[input] * x[i], input);
    }
    save(k, dst, total);
}

void compute_eltwise(const kernel *k) {
    const qb_op *op = k->op;
    const qb_tensor *diff_src = qb_find(op, QB_DIFF_SRC, 0), *dst = qb_find(op, QB_DST, 0);
    const qb_tensor *data = diff_src && dst ? dst : qb_find(op, QB_SRC, 0);
    qb_function f = op->function;
    if (planted(k, FAULT_positive_alpha))
        f.alpha = fabsf(f.alpha);
    g_autofree double *x = load(k, data);
    g_autofree double *gradient = diff_src ? load(k, qb_find(op, QB_DIFF_DST, 0)) : NULL;
    for (int64_t i = 0, count = qb_element_count(data); i < count; i++) {
        bool in_band = planted(k, FAULT_band) && fabs(x[i] / k->fault.n - 1) < 0.01;
        double s = planted(k, FAULT_kink) && x[i] == k->fault.n ? x[i] + 0x1p-20 : x[i];
        x[i] = gradient ? reference_eltwise_backward(f, s, gradient[i]) : reference_eltwise(f, s);
        x[i] *= in_band ? 1.0001 : 1;
    }
    finish(k, diff_src ? diff_src : dst, x);
}

/* Minus the sums of the quantized weights over the dims outside the mask; times 128 for s8s8. */
static void compensate(const kernel *k, const qb_tensor *sums, const qb_tensor *dst) {
    g_autofree double *weights = load(k, dst);
    g_autofree double *total = g_new0(double, (size_t)qb_element_count(sums) + 1);
    for (int64_t i = 0, count = qb_element_count(dst); i < count; i++) {
        int64_t at = 0, place = 1, rest = i;
        for (int d = dst->rank - 1; d >= 0; rest /= dst->dims[d], place *= sums->dims[d], d--)
            at += rest % dst->dims[d] % sums->dims[d] * place;
        total[at] -= weights[i] * (sums->index == QB_S8S8_COMPENSATION ? 128 : 1);
    }
    save(k, sums, total);
}

double *load_centred(const kernel *k, qb_role role) {
    const qb_tensor *t = qb_find(k->op, role, 0);
    double *x = load(k, t);
    if (qb_find(k->op, QB_ZERO_POINTS, (int)role)) {
        g_autofree double *zero_point = load_over(k, QB_ZERO_POINTS, (int)role, 0, t);
        bool late = planted(k, FAULT_late_zero_point) && !qb_find(k->op, QB_WEIGHTS, 0);
        g_autofree double *scale = late ? load_over(k, QB_SCALES, QB_SRC, 1, t) : NULL;
        for (int64_t i = 0, count = qb_element_count(t); i < count; i++)
            x[i] -= zero_point[i] / (late ? scale[i] : 1);
    }
    return x;
}

void apply_scales(const kernel *k, qb_role role, const qb_tensor *dst, double *x) {
    if (!qb_find(k->op, QB_SCALES, (int)role))
        return;
    g_autofree double *scale = load_over(k, QB_SCALES, (int)role, 1, dst);
    for (int64_t i = 0, count = qb_element_count(dst); i < count; i++)
        x[i] *= scale[i];
}

void compute_quantize(const kernel *k) {
    const qb_tensor *dst = qb_find(k->op, QB_DST, 0);
    g_autofree double *x = load_centred(k, QB_SRC);
    apply_scales(k, QB_SRC, dst, x);
    finish(k, dst, x);
    for (int i = 0; i < k->op->tensor_count; i++)
        if (k->op->tensors[i]->role == QB_COMPENSATION)
            compensate(k, k->op->tensors[i], dst);
}
