/* The quantize driver, which is oneDNN's reorder: its fields, its tensors and its plan. */
#include "drivers/common/fields.h"
#include "drivers/quantize/compensation.h"
#include "drivers/ranges/ranges.h"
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
     "sums to keep behind s8 weights, one for each index of the masked dims",
     .kind = &compensations_kind},
    {"runtime-dim-mask", &integer_value, OWN(quantize, runtime_dims), "0",
     "the dims whose sizes the library learns only when it executes", .max = EVERY_DIM},
    QUANTIZER_FIELDS,
    RANGE_FIELDS("src and dst, where they are integers"),
    POST_OPS_FIELD(0),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src", "sdt", "stag"},
                                        {"dst", QB_DST, 0, "dst", "ddt", "dtag"},
                                        {"s8s8_comp", QB_COMPENSATION, QB_S8S8_COMPENSATION},
                                        {"zp_comp", QB_COMPENSATION, QB_ZERO_POINT_COMPENSATION},
                                        RANGE_TENSORS,
                                        {0}};

static void plan_quantize(plan *pl) {
    const problem *p = pl->problem;
    const quantize *q = OWN_OF(quantize, p);
    plan_input(pl, QB_SRC, 0, q->src_type, &p->dims, &q->src_tag, 0);
    operand *dst = plan_output(pl, QB_DST, 0, q->dst_type, &p->dims, &q->dst_tag, 1);
    plan_quantizers(pl, QB_SRC, &p->dims);
    plan_quantizers(pl, QB_DST, &p->dims);
    plan_post_ops(pl, dst);
    plan_compensations(pl, &q->compensations, dst);
    if (p->post_ops.count > 1 || (p->post_ops.count == 1 && pl->post_ops[0]->kind != QB_POST_SUM))
        plan_reject(pl, PLAN_UNSUPPORTED, "a reorder takes no post-op but one sum");
    int64_t runtime_dims = q->runtime_dims & ((1 << p->dims.rank) - 1);
    if (runtime_dims)
        plan_parameter(pl, "runtime-dim-mask", (double)runtime_dims);
    pl->flops = (double)qb_element_count(&dst->tensor);
    plan_ranged_operator(pl, &ranged_quantize);
}

extern const checker quantize_checker;
extern const driver_syntax quantize_syntax;

const driver quantize_driver = {
    .name = "quantize",
    .alias = "reorder",
    .summary = "dst = (src - zero point) * scale / scale + zero point, in another type or layout",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_quantize,
    .checker = &quantize_checker,
    .syntax = &quantize_syntax,
    .policy_mask = literal_policy_mask,
    .is_sweepable = true};
