#include "references/post_ops.h"

#include "references/common/vectorize.h"
#include "references/eltwise.h"

static bool compares(qb_binary op, double a, double b) {
    bool holds_when_less = op == QB_NE || op == QB_LT || op == QB_LE;
    bool holds_when_greater = op == QB_NE || op == QB_GT || op == QB_GE;
    bool holds_when_equal = op == QB_EQ || op == QB_LE || op == QB_GE;
    return a < b ? holds_when_less : a > b ? holds_when_greater : holds_when_equal;
}

static interval compared(qb_binary op, interval x, interval y) {
    interval result = exactly(compares(op, x.value, y.value));
    result = hull(result, exactly(compares(op, x.low, y.high)));
    result = hull(result, exactly(compares(op, x.high, y.low)));
    return x.low <= y.high && y.low <= x.high ? hull(result, exactly(compares(op, 0, 0))) : result;
}

static inline interval plus(interval x, double operand) {
    return added(x, rounded(exactly(operand)));
}

static inline interval times(interval x, double operand) {
    return multiplied(x, (factor){operand, fits_f32(operand) ? 0.0 : 1.0});
}

static inline interval plus_old(qb_post_op sum, interval x, double old) {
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

interval reference_post_op(const qb_post_op *op, interval x, double operand) {
    if (!is_ordinary(x))
        return anything();
    switch (op->kind) {
    case QB_POST_SUM:
        return plus_old(*op, x, operand);
    case QB_POST_ELTWISE:
        /* The sign of a computed zero is not pinned, so neither is that of its inverse. */
        if (op->function.algorithm == QB_POW && op->function.beta < 0 && x.low <= 0 && x.high >= 0)
            return anything();
        return reference_eltwise(op->function, x);
    case QB_POST_PRELU:
        return reference_eltwise((qb_function){QB_RELU, (float)operand, 0}, x);
    default:
        return binary(op->binary, x, operand);
    }
}

/* The commonest kinds have loops of their own, which vectorize. */
VECTORIZED static bool apply_common(qb_post_op op, const double *operands, int count,
                                    interval *restrict y) {
    if (op.kind == QB_POST_SUM)
        for (int i = 0; i < count; i++)
            y[i] = plus_old(op, y[i], operands[i]);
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

void reference_post_op_each(const qb_post_op *op, const double *operands, int count, interval *y) {
    if (!apply_common(*op, operands, count, y))
        for (int i = 0; i < count; i++)
            y[i] = reference_post_op(op, y[i], operands[i]);
}
