/* Binary operations: the formulas, and then their error bounds. */
#include "references/binary.h"

#include "references/common/vectorize.h"

/* clang-format off */
double reference_binary(qb_binary op, double x, double y) {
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
    case QB_SELECT: return isnan(y) ? x : y;
    }
    return NAN;
}
/* clang-format on */

/* The bounds are the same formulas in the interval arithmetic of common/interval.h. */

/* A comparison may come out either way if the intervals overlap. Its extremes are at opposite ends
 * of the two intervals, and where both can be equal. */
static inline interval compared(qb_binary op, interval x, interval y) {
    interval result = exactly(reference_binary(op, x.value, y.value));
    result = hull(result, exactly(reference_binary(op, x.low, y.high)));
    result = hull(result, exactly(reference_binary(op, x.high, y.low)));
    bool overlap = (x.low <= y.high) & (y.low <= x.high);
    return either(overlap, hull(result, exactly(reference_binary(op, 0, 0))), result);
}

static inline interval bound(qb_binary op, interval x, double operand) {
    interval y = rounded(exactly(operand));
    double conversions = is_point(y) ? 0 : 1;
    switch (op) {
    case QB_ADD:
        return plus(x, operand);
    case QB_SUB:
        return plus(x, -operand);
    case QB_MUL:
        return times(x, operand);
    case QB_DIV:
        return either(
            operand == 0, anything(),
            multiplied(x, (factor){1 / operand, is_power_of_two(operand) ? 0 : 1 + conversions}));
    case QB_MIN:
        return (interval){smaller(x.value, operand), smaller(x.low, y.low),
                          smaller(x.high, y.high)};
    case QB_MAX:
        return (interval){larger(x.value, operand), larger(x.low, y.low), larger(x.high, y.high)};
    case QB_SELECT:
        return either(isnan(operand), x, y);
    default:
        return compared(op, x, y);
    }
}

interval binary_interval(qb_binary op, interval x, double operand) {
    return either(is_in_f32_range(x), bound(op, x, operand), anything());
}

/* Each operation is monotonic in y, but for a division by 0 and a test for equality. The middle
 * catches the second, since binary_interval() widens each end of y by a rounding. */
interval binary_of_intervals(qb_binary op, interval x, interval y) {
    interval middle = binary_interval(op, x, y.value);
    if (is_point(y))
        return middle;
    if (!is_in_f32_range(y) || (op == QB_DIV && y.low <= 0 && y.high >= 0))
        return anything();
    return hull(hull(middle, binary_interval(op, x, y.low)), binary_interval(op, x, y.high));
}

/* The fast path: a loop for each operation, which then vectorizes. */
#define LOOP(op)                                                                                   \
    case op:                                                                                       \
        for (int i = 0; i < count; i++)                                                            \
            x[i] = either(is_in_f32_range(x[i]), bound(op, x[i], operands[i]), anything());        \
        break;

VECTORIZED static void loops(qb_binary op, const double *operands, int count,
                             interval *restrict x) {
    switch (op) {
        /* clang-format off */
        LOOP(QB_ADD) LOOP(QB_SUB) LOOP(QB_MUL) LOOP(QB_DIV) LOOP(QB_MIN) LOOP(QB_MAX)
        LOOP(QB_EQ) LOOP(QB_NE) LOOP(QB_LT) LOOP(QB_LE) LOOP(QB_GT) LOOP(QB_GE) LOOP(QB_SELECT)
        /* clang-format on */
    }
}

void binary_intervals(qb_binary op, const double *operands, int count, interval *x) {
    loops(op, operands, count, x);
}
