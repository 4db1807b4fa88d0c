/* An operation on two inputs, as a primitive or as a post-op. */
#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

/* The formula. For a select, y is NaN where the condition keeps x. */
double reference_binary(qb_binary op, double x, double y);

/* All that a correct kernel may make of any member of x. An operand that is no f32, such as a large
 * s32, costs one more rounding. */
interval binary_interval(qb_binary op, interval x, double operand);

/* The same for many elements, in place. */
void binary_intervals(qb_binary op, const double *operands, int count, interval *x);

/* For an operand that a kernel has computed too, as when it has a scale. */
interval binary_of_intervals(qb_binary op, interval x, interval y);

static inline interval plus(interval x, double y) { return added(x, rounded(exactly(y))); }

static inline interval times(interval x, double y) {
    return multiplied(x, (factor){y, fits_f32(y) ? 0.0 : 1.0});
}
