/* Finds the tensors that a plan's epilogue reads. */
#include "drivers/common/post_ops.h"

#include "harness/data/elements.h"

_Static_assert((int)MAX_POST_OPS <= MAX_EPILOGUE_OPS, "an epilogue must hold every post-op");

double result_size(const plan *pl, qb_type output) {
    return typical_size(output) / (pl->op.post_op_count > 0 ? 4 : 1);
}

fill_spec fill_old_dst(const plan *pl, const operand *dst) {
    double size = result_size(pl, dst->initial_type) / 2;
    return pl->has_exact_data ? fill_grid(dst->initial_type, binade(size) / 64, -size, size)
                              : fill_default(dst->initial_type, DATA_FULL_RANGE, size);
}

static void read_post_op_operands(const plan *pl, int n, const operand *dst, chunk part,
                                  double *operands) {
    if (pl->post_ops[n]->kind == QB_POST_SUM)
        read_initial(dst, &dst->tensor, part, operands);
    else
        read_optional(pl, QB_OPERAND, n, 0, &dst->tensor, part, operands);
    if (!is_select(pl->post_ops[n]))
        return;
    double conditions[CHUNK];
    read_optional(pl, QB_CONDITION, n, 0, &dst->tensor, part, conditions);
    for (int i = 0; i < part.count; i++)
        operands[i] = conditions[i] != 0 ? NAN : operands[i];
}

epilogue read_epilogue(const plan *pl, const operand *dst, int64_t index) {
    epilogue e = {.count = pl->op.post_op_count,
                  .post_ops = pl->post_ops,
                  .dst_scale = read_element(pl, QB_SCALES, QB_DST, 1, &dst->tensor, index),
                  .dst_zero_point =
                      read_element(pl, QB_ZERO_POINTS, QB_DST, 0, &dst->tensor, index)};
    for (int n = 0; n < e.count; n++)
        read_post_op_operands(pl, n, dst, (chunk){index, 1}, &e.operands[n]);
    return e;
}

void apply_epilogue(const plan *pl, const operand *dst, chunk part, interval *values) {
    double operands[CHUNK], scales[CHUNK], zero_points[CHUNK];
    for (int n = 0; n < pl->op.post_op_count; n++) {
        read_post_op_operands(pl, n, dst, part, operands);
        post_op_intervals(pl->post_ops[n], operands, part.count, values);
    }
    if (!plan_find(pl, QB_SCALES, QB_DST) && !plan_find(pl, QB_ZERO_POINTS, QB_DST))
        return;
    read_optional(pl, QB_SCALES, QB_DST, 1, &dst->tensor, part, scales);
    read_optional(pl, QB_ZERO_POINTS, QB_DST, 0, &dst->tensor, part, zero_points);
    dst_quantization_intervals(scales, zero_points, part.count, values);
}
