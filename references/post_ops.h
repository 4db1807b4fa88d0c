#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

/* x after one post-op. `operand` is the old dst for a sum, the second input for a binary, and the
 * weight for a prelu. */
interval reference_post_op(const qb_post_op *op, interval x, double operand);

/* The same for many elements, in place. */
void reference_post_op_each(const qb_post_op *op, const double *operands, int count, interval *y);
