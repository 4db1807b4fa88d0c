#include "references/quantize.h"

#include "drivers/common/fields.h"
#include "drivers/quantize/compensation.h"
#include "drivers/ranges/ranges.h"
#include "harness/data/elements.h"
#include "references/common/types.h"

typedef struct {
    ranges ranges;
    qb_type src_type, dst_type;
    tag src_tag, dst_tag;
    compensations compensations;
    int64_t runtime_dims;
} quantize;

static const field fields[] = {
    DIMS_FIELD,
    {"sdt", &data_type_value, OWN(quantize, src_type), "f32", "the input's data type"},
    {"ddt", &data_type_value, OWN(quantize, dst_type), "f32", "the output's data type"},
    {"stag", &tag_value, OWN(quantize, src_tag), "abx", "the input's layout"},
    {"dtag", &tag_value, OWN(quantize, dst_tag), "abx", "the output's layout"},
    PLACEMENT_FIELDS("src, dst"),
    {"oflag", &compensations_value, OWN(quantize, compensations), "",
     "sums to keep behind s8 weights, one for each index of the masked dims"},
    {"runtime-dim-mask", &integer_value, OWN(quantize, runtime_dims), "0",
     "the dims whose sizes the library learns only when it executes", .most = EVERY_DIM},
    QUANTIZER_FIELDS,
    RANGE_FIELDS("src and dst, where they are integers"),
    POST_OPS_FIELD(0),
    COMMON_FIELDS,
    {0}};

static void plan_quantize(plan *pl) {
    const problem *p = pl->problem;
    const quantize *q = OWN_OF(quantize, p);
    plan_input(pl, QB_SRC, 0, q->src_type, &p->dims, &q->src_tag, 0);
    operand *dst = plan_output(pl, QB_DST, q->dst_type, &p->dims, &q->dst_tag, 1);
    plan_quantizers(pl, QB_SRC, &p->dims);
    plan_quantizers(pl, QB_DST, &p->dims);
    plan_post_ops(pl, dst);
    plan_compensations(pl, &q->compensations, dst);
    if (p->post_ops.count > 1 || (p->post_ops.count == 1 && pl->post_ops[0]->kind != QB_POST_SUM))
        plan_object(pl, PLAN_UNSUPPORTED, "a reorder takes no post-op but one sum");
    int64_t runtime_dims = q->runtime_dims & ((1 << p->dims.rank) - 1);
    if (runtime_dims)
        plan_parameter(pl, "runtime-dim-mask", (double)runtime_dims);
    pl->flops = (double)qb_element_count(&dst->tensor);
    hand_over_ranges(pl, &ranged_quantize);
}

/* The data fills dst's range, and has landmarks where dst overflows. */
static recipe quantize_recipe(const plan *pl, const operand *o, data_kind kind) {
    const problem *p = pl->problem;
    qb_type dst_type = OWN_OF(quantize, p)->dst_type;
    if (o->tensor.is_output)
        return recipe_usual(o->initial_type, kind, typical_size(o->initial_type) / 4);
    double src_scale = scale_size(p, QB_SRC), step = scale_size(p, QB_DST) / src_scale;
    /* src * src_scale must not overflow on the way. Per-channel scales reach 8 times their size. */
    double limit = p->scales.of[QB_SRC].given ? FLT_MAX / larger(8 * src_scale, 1) : FLT_MAX;
    recipe r = recipe_spanning(o->initial_type, kind, typical_size(dst_type) * step, limit);
    if (kind != DATA_FULL_RANGE || types[o->initial_type].is_integer)
        return r;
    const type_traits *dst = &types[dst_type];
    double half = type_ulp(dst, dst->highest) / 2, zero = p->zero_points.of[QB_DST].value;
    recipe_add_landmark(&r, r.low);
    recipe_add_landmark(&r, (dst->lowest - half - zero) * step);
    recipe_add_landmark(&r, (dst->highest + half - zero) * step);
    recipe_add_landmark(&r, r.high);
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
            reference_convert_each(src, part.count, expected);
        return;
    }
    read_optional(pl, QB_DST, 0, 0, over, part, old);
    for (int side = 0; side < 2; side++) {
        read_optional(pl, QB_SCALES, side ? QB_DST : QB_SRC, 1, over, part, scales[side]);
        read_optional(pl, QB_ZERO_POINTS, side ? QB_DST : QB_SRC, 0, over, part, zero_points[side]);
    }
    qb_post_op sum = pl->op.post_op_count ? *pl->post_ops[0] : (qb_post_op){0};
    reference_quantize_each(&(quantize_arrays){src, zero_points[0], scales[0], old, scales[1],
                                               zero_points[1], sum.scale, sum.zero_point},
                            part.count, expected);
}

const driver quantize_driver = {
    .name = "quantize",
    .alias = "reorder",
    .summary = "dst = (src - zero point) * scale / scale + zero point, in another type or layout",
    .fields = fields,
    .plan = plan_quantize,
    .recipe = quantize_recipe,
    .prepare = prepare_compensations,
    .expect = expect_quantize};
