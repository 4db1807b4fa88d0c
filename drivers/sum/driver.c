/* The sum driver: its fields, its tensors and its plan. */
#include "drivers/common/fields.h"
#include "drivers/ranges/ranges.h"

typedef struct {
    int64_t count;
    float items[MAX_INPUTS];
} scale_list;

typedef struct {
    ranges ranges;
    type_list src_types;
    qb_type dst_type;
    tag_list src_tags;
    tag dst_tag;
    scale_list scales;
} sum;

static const value_type scale_list_value = {"X:X...", sizeof(scale_list), list_parse, list_print,
                                            ':',      &float_value};

static const field fields[] = {
    DIMS_FIELD,
    {"sdt", &type_list_value, OWN(sum, src_types), "f32:f32", "a data type for each input",
     .min = 1, .max = MAX_INPUTS},
    {"ddt", &data_type_value, OWN(sum, dst_type), "f32", "the output's data type"},
    {"stag", &tag_list_value, OWN(sum, src_tags), "abx", "the layout of all inputs, or of each",
     .min = 1, .max = MAX_INPUTS, .repeats = true},
    {"dtag", &tag_value, OWN(sum, dst_tag), "undef", "the output's layout"},
    {"scales", &scale_list_value, OWN(sum, scales), "1", "the factor of all inputs, or of each",
     .min = 1, .max = MAX_INPUTS, .repeats = true},
    RANGE_FIELDS("src, src1 and, unless it is s32, dst"),
    IN_PLACE_FIELD,
    PLACEMENT_FIELDS("each input, then dst"),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {{"src", QB_SRC, 0, "src", "sdt", "stag"},
                                        {"dst", QB_DST, 0, "dst", "ddt", "dtag"},
                                        RANGE_TENSORS,
                                        {0}};

static void plan_sum(plan *pl) {
    const problem *p = pl->problem;
    const sum *s = OWN_OF(sum, p);
    int inputs = (int)s->src_types.count;
    if (s->src_tags.count != 1 && s->src_tags.count != inputs)
        plan_reject(pl, PLAN_CONTRADICTORY, "stag: give one entry, or one for each of %d inputs",
                    inputs);
    if (s->scales.count != 1 && s->scales.count != inputs)
        plan_reject(pl, PLAN_CONTRADICTORY, "scales: give one entry, or one for each of %d inputs",
                    inputs);
    for (int i = 0; i < inputs; i++) {
        plan_input(pl, QB_SRC, i, s->src_types.items[i], &p->dims,
                   &s->src_tags.items[i % s->src_tags.count], i);
        pl->scales[i] = s->scales.items[i % s->scales.count];
    }
    operand *dst = plan_output(pl, QB_DST, 0, s->dst_type, &p->dims,
                               dst_layout(pl, s->src_tags.items, &s->dst_tag), inputs);
    plan_in_place(pl, pl->operands, dst);
    pl->op.scales = pl->scales;
    pl->flops = (2.0 * inputs - 1) * (double)qb_element_count(&dst->tensor);
    plan_ranged_operator(pl, &ranged_sum);
}

extern const checker sum_checker;
extern const driver_syntax sum_syntax;

const driver sum_driver = {.name = "sum",
                           .summary = "dst = the sum of 1 to 64 scaled inputs",
                           .fields = fields,
                           .tensors = tensors,
                           .plan = plan_sum,
                           .checker = &sum_checker,
                           .syntax = &sum_syntax};
