/* The data and the expected values of a conversion. */
#include "drivers/quantize/compensation.h"
#include "harness/data/elements.h"
#include "references/common/types.h"
#include "references/quantize.h"

/* The data fills dst's range, and has landmarks where dst overflows. */
static fill_spec quantize_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    const problem *p = pl->problem;
    qb_type dst_type = pl->tensors[1]->type;
    if (o->tensor.is_output)
        return fill_default(o->initial_type, kind, typical_size(o->initial_type) / 4);
    double src_scale = scale_size(p, QB_SRC), step = scale_size(p, QB_DST) / src_scale;
    /* src * src_scale must not overflow on the way. Per-channel scales reach 8 times their size. */
    double limit = p->scales.of[QB_SRC].given ? FLT_MAX / larger(8 * src_scale, 1) : FLT_MAX;
    fill_spec r = fill_spanning(o->initial_type, kind, typical_size(dst_type) * step, limit);
    if (kind != DATA_FULL_RANGE || types[o->initial_type].is_integer)
        return r;
    const type_traits *dst = &types[dst_type];
    double half = type_ulp(dst, dst->highest) / 2, zero = p->zero_points.of[QB_DST].value;
    fill_add_special_value(&r, r.low);
    fill_add_special_value(&r, (dst->lowest - half - zero) * step);
    fill_add_special_value(&r, (dst->highest + half - zero) * step);
    fill_add_special_value(&r, r.high);
    return r;
}

static void expect_quantize(const plan *pl, const operand *output, chunk part, interval *expected) {
    const qb_tensor *over = &output->tensor;
    if (over->role == QB_COMPENSATION) {
        expect_compensation(pl, output, part, expected);
        return;
    }
    double src[CHUNK], old[CHUNK], scales[2][CHUNK], zero_points[2][CHUNK];
    read_initial(pl->operands, over, part, src);
    if (pl->op.tensor_count == 2 && pl->op.post_op_count == 0) {
        /* A plain copy keeps every bit, even of an s32. */
        if (pl->tensors[0]->type == over->type)
            for (int i = 0; i < part.count; i++)
                expected[i] = exactly(src[i]);
        else
            conversion_intervals(src, part.count, expected);
        return;
    }
    read_optional(pl, QB_DST, 0, 0, over, part, old);
    for (int side = 0; side < 2; side++) {
        read_optional(pl, QB_SCALES, side ? QB_DST : QB_SRC, 1, over, part, scales[side]);
        read_optional(pl, QB_ZERO_POINTS, side ? QB_DST : QB_SRC, 0, over, part, zero_points[side]);
    }
    qb_post_op sum = pl->op.post_op_count ? *pl->post_ops[0] : (qb_post_op){0};
    quantize_intervals(&(quantize_arrays){src, zero_points[0], scales[0], old, scales[1],
                                          zero_points[1], sum.scale, sum.zero_point},
                       part.count, expected);
}

const checker quantize_checker = {
    .fill_spec = quantize_fill_spec, .prepare = prepare_compensations, .expect = expect_quantize};
