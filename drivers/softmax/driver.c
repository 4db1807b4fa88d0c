/* The softmax driver: its fields, its tensors and its plan. */
#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "harness/fuzz/kinds.h"

typedef struct {
    direction direction;
    qb_type src_type, dst_type;
    tag src_tag, dst_tag;
    int is_log;
    int64_t axis;
} softmax;

/* Models mostly use the last dim. */
static void draw_axis(const drawing *d) {
    g_string_append_printf(d->out, "%d",
                           one_in(d->random, 2) ? d->rank - 1 : below(d->random, d->rank));
}

static const value_kind axis_kind = {&integer_value, draw_axis, 8, .follows_sizes = true};

static const field fields[] = {
    DIMS_FIELD,
    DIRECTION_FIELD(OWN(softmax, direction), "FWD_D",
                    "forward for training (D) or inference (I), or BWD_D"),
    {"sdt", &data_type_value, OWN(softmax, src_type), "f32", "the data type of src or diff_src"},
    {"ddt", &data_type_value, OWN(softmax, dst_type), "f32", "the data type of dst and diff_dst"},
    {"stag", &tag_value, OWN(softmax, src_tag), "abx", "the layout of src or diff_src"},
    {"dtag", &tag_value, OWN(softmax, dst_tag), "any", "the layout of dst and diff_dst"},
    {"alg", &choice_value, OWN(softmax, is_log), "softmax", "the function",
     .choices = (const char *const[]){"softmax", "logsoftmax", NULL}},
    {"axis", &integer_value, OWN(softmax, axis), "1", "the dim that is summed over, counted from 0",
     .max = QB_MAX_RANK - 1, .kind = &axis_kind},
    MINIBATCH_FIELD,
    PLACEMENT_FIELDS("src, dst"),
    {"attr-scales", &scales_value, SHARED(scales), "",
     .help = "scales of src and dst, joined by +; that of src multiplies the result, and that of "
             "dst divides it"},
    POST_OPS_FIELD(0),
    IN_PLACE_FIELD,
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src,data", "sdt", "stag"},
                                        {"dst", QB_DST, 0, "dst,data", "ddt", "dtag"},
                                        {0}};

static void plan_softmax(plan *pl) {
    const problem *p = pl->problem;
    const softmax *s = OWN_OF(softmax, p);
    bool backward = s->direction >= BWD_D;
    if (s->direction > BWD_D)
        plan_reject(pl, PLAN_INVALID, "softmax has no weights");
    if (s->axis >= p->dims.rank)
        plan_reject(pl, PLAN_INVALID, "the axis is a dimension that the tensor lacks");
    pl->op.direction = backend_direction(s->direction);
    const tag *dst_tag = dst_layout(pl, &s->src_tag, &s->dst_tag);
    operand *input, *output;
    if (backward) {
        plan_input(pl, QB_DST, 0, s->dst_type, &p->dims, dst_tag, 1);
        input = plan_input(pl, QB_DIFF_DST, 0, s->dst_type, &p->dims, dst_tag, 1);
        output = plan_output(pl, QB_DIFF_SRC, 0, s->src_type, &p->dims, &s->src_tag, 0);
    } else {
        input = plan_input(pl, QB_SRC, 0, s->src_type, &p->dims, &s->src_tag, 0);
        output = plan_output(pl, QB_DST, 0, s->dst_type, &p->dims, dst_tag, 1);
        plan_quantizers(pl, QB_SRC, &p->dims);
        plan_quantizers(pl, QB_DST, &p->dims);
        plan_post_ops(pl, output);
    }
    plan_in_place(pl, input, output);
    plan_parameter(pl, "axis", (double)s->axis);
    plan_parameter(pl, "log", s->is_log);
    pl->flops = (double)qb_element_count(&output->tensor);
}

static void drop_dim(problem *p, int dim) {
    int64_t *axis = problem_value(p, "axis");
    *axis -= *axis > dim;
}

extern const checker softmax_checker;
extern const driver_syntax softmax_syntax;

const driver softmax_driver = {
    .name = "softmax",
    .summary = "dst = exp(src) / its sum along an axis, or the logarithm of that, and the gradient",
    .fields = fields,
    .tensors = tensors,
    .plan = plan_softmax,
    .checker = &softmax_checker,
    .syntax = &softmax_syntax,
    .drop_dim = drop_dim};
