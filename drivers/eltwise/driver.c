/* The eltwise driver: its fields, its tensors and its plan. */
#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "references/common/algorithms.h"
#include "references/common/types.h"

typedef struct {
    direction direction;
    qb_type type;
    tag layout;
    qb_function function;
    bool accumulates;
} eltwise;

static const field fields[] = {
    DIMS_FIELD,
    DIRECTION_FIELD(OWN(eltwise, direction), "FWD_D",
                    "forward for training (D) or inference (I), or BWD_D"),
    {"dt", &data_type_value, OWN(eltwise, type), "f32", "the data type of every tensor"},
    {"tag", &tag_value, OWN(eltwise, layout), "abx", "the layout of every tensor"},
    {"alg", &algorithm_value, OWN(eltwise, function.algorithm), "relu",
     "the function, such as relu, gelu_erf or tanh_dst"},
    {"alpha", &float_value, OWN(eltwise, function.alpha), "0", "its first parameter"},
    {"beta", &float_value, OWN(eltwise, function.beta), "0", "its second parameter"},
    MINIBATCH_FIELD,
    IN_PLACE_FIELD,
    {"accumulate", &boolean_value, OWN(eltwise, accumulates), "false",
     "add the result to dst, as a framework does: by a second kernel"},
    PLACEMENT_FIELDS("src and dst, or backward src, diff_dst and diff_src"),
    POST_OPS_FIELD(0),
    COMMON_FIELDS,
    {0}};

static const driver_tensor tensors[] = {
    {"src", QB_SRC, 0, "data", "dt", "tag"}, {"dst", QB_DST}, {0}};

static const char *invalid_reason(const eltwise *e) {
    qb_algorithm algorithm = e->function.algorithm;
    if (e->direction > BWD_D)
        return "eltwise has no weights";
    if (types[e->type].is_integer && (e->direction == BWD_D || works_from_dst(algorithm)))
        return "integers have no backward pass";
    if (algorithm == QB_ROUND && (e->direction == BWD_D || e->type != QB_F32))
        return "round is forward and f32 only";
    if (e->accumulates && (e->direction == BWD_D || types[e->type].is_integer))
        return "only a forward pass on floats can add to its output";
    return invalid_parameters_reason(e->function);
}

static void plan_eltwise(plan *pl) {
    const problem *p = pl->problem;
    const eltwise *e = OWN_OF(eltwise, p);
    bool backward = e->direction >= BWD_D;
    if (invalid_reason(e))
        plan_reject(pl, PLAN_INVALID, "%s", invalid_reason(e));
    pl->op.direction = backend_direction(e->direction);
    pl->op.function = e->function;
    qb_role data = backward && works_from_dst(e->function.algorithm) ? QB_DST : QB_SRC;
    operand *input = plan_input(pl, data, 0, e->type, &p->dims, &e->layout, 0);
    if (backward)
        input = plan_input(pl, QB_DIFF_DST, 0, e->type, &p->dims, &e->layout, 1);
    operand *output = plan_output(pl, backward ? QB_DIFF_SRC : QB_DST, 0, e->type, &p->dims,
                                  &e->layout, backward ? 2 : 1);
    if (!backward)
        plan_post_ops(pl, output);
    if (e->accumulates) {
        output->initial_type = e->type;
        plan_parameter(pl, "accumulate", 1);
    }
    plan_in_place(pl, input, output);
    pl->flops = (double)qb_element_count(&output->tensor);
}

extern const checker eltwise_checker;
extern const driver_syntax eltwise_syntax;

const driver eltwise_driver = {.name = "eltwise",
                               .summary = "dst = f(src), or diff_src = diff_dst * f'(src)",
                               .fields = fields,
                               .tensors = tensors,
                               .plan = plan_eltwise,
                               .checker = &eltwise_checker,
                               .syntax = &eltwise_syntax,
                               .is_sweepable = true};
