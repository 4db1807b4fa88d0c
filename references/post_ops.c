/* Post-ops, the dst scale and the dst zero point: the formulas, and then their error bounds. */
#include "references/post_ops.h"

#include "references/binary.h"
#include "references/common/vectorize.h"
#include "references/eltwise.h"

/* clang-format off */
double reference_post_op(const qb_post_op *op, double x, double operand) {
    switch (op->kind) {
    case QB_POST_SUM:     return x + op->scale * (operand - op->zero_point);
    case QB_POST_ELTWISE: return reference_eltwise(op->function, x);
    case QB_POST_BINARY:  return reference_binary(op->binary, x, operand);
    case QB_POST_PRELU:   return x > 0 ? x : operand * x;
    }
    return NAN;
}
/* clang-format on */

double reference_epilogue(const epilogue *e, double x) {
    for (int n = 0; n < e->count; n++)
        x = reference_post_op(e->post_ops[n], x, e->operands[n]);
    return x / e->dst_scale + e->dst_zero_point;
}

/* The bounds. They are the same formulas in the interval arithmetic of common/interval.h. */

static inline interval plus_old_dst(qb_post_op sum, interval x, double old) {
    return added(x, scaled(plus(rounded(exactly(old)), -(double)sum.zero_point), sum.scale));
}

interval post_op_interval(const qb_post_op *op, interval x, double operand) {
    if (!is_in_f32_range(x))
        return anything();
    switch (op->kind) {
    case QB_POST_SUM:
        return plus_old_dst(*op, x, operand);
    case QB_POST_ELTWISE:
        /* A computed zero may have either sign, so a negative power of it may be either infinity.
         */
        if (op->function.algorithm == QB_POW && op->function.beta < 0 && x.low <= 0 && x.high >= 0)
            return anything();
        return eltwise_interval(op->function, x);
    case QB_POST_PRELU:
        return eltwise_interval((qb_function){QB_RELU, (float)operand, 0}, x);
    default:
        return binary_interval(op->binary, x, operand);
    }
}

VECTORIZED static void sum_loop(qb_post_op op, const double *old, int count, interval *restrict y) {
    for (int i = 0; i < count; i++)
        y[i] = plus_old_dst(op, y[i], old[i]);
}

void post_op_intervals(const qb_post_op *op, const double *operands, int count, interval *y) {
    if (op->kind == QB_POST_SUM)
        sum_loop(*op, operands, count, y);
    else if (op->kind == QB_POST_BINARY)
        binary_intervals(op->binary, operands, count, y);
    else if (op->kind == QB_POST_ELTWISE && op->function.algorithm != QB_POW)
        eltwise_of_intervals(op->function, count, y);
    else
        for (int i = 0; i < count; i++)
            y[i] = post_op_interval(op, y[i], operands[i]);
}

VECTORIZED static void dst_quantization_loop(const double *scales, const double *zero_points,
                                             int count, interval *restrict y) {
    for (int i = 0; i < count; i++)
        y[i] =
            added(multiplied(y[i], factor_of(1, 1, scales[i])), rounded(exactly(zero_points[i])));
}

void dst_quantization_intervals(const double *scales, const double *zero_points, int count,
                                interval *y) {
    dst_quantization_loop(scales, zero_points, count, y);
}
