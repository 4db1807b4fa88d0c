/* Post-ops, the dst scale and the dst zero point: the formulas, and then their error bounds. */
#include "references/post_ops.h"

#include "references/common/vectorize.h"
#include "references/eltwise.h"

/* clang-format off */
static double reference_binary(qb_binary op, double x, double y) {
    switch (op) {
    case QB_ADD: return x + y;
    case QB_SUB: return x - y;
    case QB_MUL: return x * y;
    case QB_DIV: return x / y;
    case QB_MIN: return fmin(x, y);
    case QB_MAX: return fmax(x, y);
    case QB_EQ:  return x == y;
    case QB_NE:  return x != y;
    case QB_LT:  return x < y;
    case QB_LE:  return x <= y;
    case QB_GT:  return x > y;
    case QB_GE:  return x >= y;
    }
    return NAN;
}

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

/* The bounds. They are the same formulas in the interval arithmetic of common/interval.h, with one
 * more rounding for an operand that is no f32, such as a large s32. */

/* A comparison may come out either way if the intervals overlap. Its extremes are at opposite ends
 * of the two intervals, and where both can be equal. */
static interval compared(qb_binary op, interval x, interval y) {
    interval result = exactly(reference_binary(op, x.value, y.value));
    result = hull(result, exactly(reference_binary(op, x.low, y.high)));
    result = hull(result, exactly(reference_binary(op, x.high, y.low)));
    bool overlap = x.low <= y.high && y.low <= x.high;
    return overlap ? hull(result, exactly(reference_binary(op, 0, 0))) : result;
}

static inline interval plus(interval x, double operand) {
    return added(x, rounded(exactly(operand)));
}

static inline interval times(interval x, double operand) {
    return multiplied(x, (factor){operand, fits_f32(operand) ? 0.0 : 1.0});
}

static inline interval plus_old_dst(qb_post_op sum, interval x, double old) {
    return added(x, scaled(plus(rounded(exactly(old)), -(double)sum.zero_point), sum.scale));
}

static interval binary(qb_binary op, interval x, double operand) {
    interval y = rounded(exactly(operand));
    int conversions = is_point(y) ? 0 : 1;
    switch (op) {
    case QB_ADD:
        return plus(x, operand);
    case QB_SUB:
        return plus(x, -operand);
    case QB_MUL:
        return times(x, operand);
    case QB_DIV:
        if (operand == 0)
            return anything();
        return multiplied(x, (factor){1 / operand, is_power_of_two(operand) ? 0 : 1 + conversions});
    case QB_MIN:
        return (interval){smaller(x.value, operand), smaller(x.low, y.low),
                          smaller(x.high, y.high)};
    case QB_MAX:
        return (interval){larger(x.value, operand), larger(x.low, y.low), larger(x.high, y.high)};
    default:
        return compared(op, x, y);
    }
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
        return binary(op->binary, x, operand);
    }
}

/* The fast path: the commonest kinds have loops of their own, which vectorize. False for the rest.
 */
VECTORIZED static bool post_op_loop(qb_post_op op, const double *operands, int count,
                                    interval *restrict y) {
    if (op.kind == QB_POST_SUM)
        for (int i = 0; i < count; i++)
            y[i] = plus_old_dst(op, y[i], operands[i]);
    else if (op.kind == QB_POST_BINARY && op.binary == QB_ADD)
        for (int i = 0; i < count; i++)
            y[i] = plus(y[i], operands[i]);
    else if (op.kind == QB_POST_BINARY && op.binary == QB_MUL)
        for (int i = 0; i < count; i++)
            y[i] = times(y[i], operands[i]);
    else
        return false;
    return true;
}

void post_op_intervals(const qb_post_op *op, const double *operands, int count, interval *y) {
    if (!post_op_loop(*op, operands, count, y))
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
