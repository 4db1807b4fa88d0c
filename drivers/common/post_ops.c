#include "drivers/common/post_ops.h"

#include "harness/data/elements.h"
#include "references/post_ops.h"

void apply_post_ops(const plan *pl, const operand *dst, chunk part, interval *values) {
    double operands[CHUNK];
    for (int n = 0; n < pl->op.post_op_count; n++) {
        const qb_post_op *op = pl->post_ops[n];
        if (op->kind == QB_POST_SUM)
            read_initial(dst, &dst->tensor, part, operands);
        else
            read_optional(pl, QB_OPERAND, n, 0, &dst->tensor, part, operands);
        reference_post_op_each(op, operands, part.count, values);
    }
}
