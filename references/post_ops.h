/* The epilogue, which is the last stage of most primitives:
 *
 *     dst = post_ops(x) / dst_scale + dst_zero_point
 *
 * A post-op's operand is the old dst for a sum, the second input for a binary, and the weight for a
 * prelu. An eltwise has none. That of a select is NaN where its condition keeps x. */
#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

enum { MAX_EPILOGUE_OPS = 32 };

/* All that the epilogue of one element reads. */
typedef struct {
    int count;
    const qb_post_op *const *post_ops;
    double operands[MAX_EPILOGUE_OPS];
    double dst_scale, dst_zero_point;
} epilogue;

/* The formulas. */
double reference_post_op(const qb_post_op *op, double x, double operand);
double reference_epilogue(const epilogue *e, double x);

/* All that a correct kernel may make of any member of x in one post-op. */
interval post_op_interval(const qb_post_op *op, interval x, double operand);

/* The same for many elements, in place. */
void post_op_intervals(const qb_post_op *op, const double *operands, int count, interval *y);

/* y / scale + zero_point, in place. */
void dst_quantization_intervals(const double *scales, const double *zero_points, int count,
                                interval *y);
