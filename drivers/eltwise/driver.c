#include "references/eltwise.h"

#include "drivers/common/direction.h"
#include "drivers/common/fields.h"
#include "drivers/common/post_ops.h"
#include "harness/data/elements.h"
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
    DIRECTION_FIELD(eltwise, "FWD_D", "forward for training (D) or inference (I), or BWD_D"),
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

static const char *objection_to(const eltwise *e) {
    qb_algorithm algorithm = e->function.algorithm;
    if (e->direction > BWD_D)
        return "eltwise has no weights";
    if (types[e->type].is_integer && (e->direction == BWD_D || works_from_dst(algorithm)))
        return "integers have no backward pass";
    if (algorithm == QB_ROUND && (e->direction == BWD_D || e->type != QB_F32))
        return "round is forward and f32 only";
    if (e->accumulates && (e->direction == BWD_D || types[e->type].is_integer))
        return "only a forward pass on floats can add to its output";
    return eltwise_objection(e->function);
}

static void plan_eltwise(plan *pl) {
    const problem *p = pl->problem;
    const eltwise *e = OWN_OF(eltwise, p);
    bool backward = e->direction >= BWD_D;
    if (objection_to(e))
        plan_object(pl, PLAN_MEANINGLESS, "%s", objection_to(e));
    pl->op.direction = backend_direction(e->direction);
    pl->op.function = e->function;
    qb_role data = backward && works_from_dst(e->function.algorithm) ? QB_DST : QB_SRC;
    operand *input = plan_input(pl, data, 0, e->type, &p->dims, &e->layout, 0);
    if (backward)
        input = plan_input(pl, QB_DIFF_DST, 0, e->type, &p->dims, &e->layout, 1);
    operand *output = plan_output(pl, backward ? QB_DIFF_SRC : QB_DST, e->type, &p->dims,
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

/* The inputs that have a real result; for a dst, the values that the forward pass can give. */
static interval domain_of(qb_function f, qb_role role) {
    qb_algorithm plain = plain_algorithm(f.algorithm);
    bool from_dst = role == QB_DST;
    if (plain == QB_SQRT || plain == QB_LOG || (plain == QB_POW && f.beta != rintf(f.beta)) ||
        (from_dst && plain == QB_EXP))
        return (interval){0, 0, FLT_MAX};
    if (from_dst && (plain == QB_TANH || plain == QB_LOGISTIC))
        return (interval){0, plain == QB_TANH ? -1 : 0, 1};
    return (interval){0, from_dst && plain == QB_ELU ? -f.alpha : -FLT_MAX, FLT_MAX};
}

static bool has_exact_data(qb_function f) {
    return is_point(reference_eltwise(f, exactly(-1))) &&
           is_point(reference_eltwise(f, exactly(2)));
}

static recipe eltwise_recipe(const plan *pl, const operand *o, data_kind kind) {
    /* Every function has settled to its asymptote in f32 by here. */
    const double typical = 16;
    qb_type type = o->initial_type;
    if (o != pl->operands)
        return recipe_usual(type, kind, 4);
    if (types[type].is_integer)
        return recipe_spanning(type, kind, 1024, INFINITY);
    qb_function f = pl->op.function;
    interval domain = domain_of(f, o->tensor.role);
    double low = larger(domain.low, -typical), high = smaller(domain.high, typical);
    if (kind == DATA_ORDINARY)
        return recipe_even(type, larger(low, -4), smaller(high, 4));
    if (kind == DATA_EXACT)
        return has_exact_data(f) ? recipe_grid(type, 0x1p-4, low, high)
                                 : recipe_even(type, low, high);
    recipe r = recipe_wide(type, high, domain.high);
    r.low = larger(r.low, domain.low);
    double landmarks[MOST_LANDMARKS];
    for (int i = eltwise_landmarks(f, landmarks) - 1; i > 0; i--)
        recipe_add_landmark(&r, landmarks[i]);
    recipe_add_landmark(&r, r.low);
    recipe_add_landmark(&r, r.high);
    /* At the very end a result may round to infinity. Here only a careless step can overflow. */
    recipe_add_landmark(&r, 0.75 * r.high);
    return r;
}

/* The result may be kept in dst's type before it is added. */
static void add_old_dst(const operand *dst, chunk part, interval *values) {
    double old[CHUNK];
    read_initial(dst, &dst->tensor, part, old);
    for (int i = 0; i < part.count; i++)
        values[i] =
            added(hull(values[i], type_accept(dst->tensor.type, values[i])), exactly(old[i]));
}

static void expect_eltwise(const plan *pl, const operand *output, chunk part, interval *expected) {
    double data[CHUNK], diff_dst[CHUNK];
    read_initial(pl->operands, &output->tensor, part, data);
    if (output->tensor.role == QB_DIFF_SRC) {
        read_initial(plan_find(pl, QB_DIFF_DST, 0), &output->tensor, part, diff_dst);
        reference_eltwise_backward_each(pl->op.function, data, diff_dst, part.count, expected);
        return;
    }
    reference_eltwise_each(pl->op.function, data, part.count, expected);
    apply_post_ops(pl, output, part, expected);
    if (OWN_OF(eltwise, pl->problem)->accumulates)
        add_old_dst(output, part, expected);
}

const driver eltwise_driver = {.name = "eltwise",
                               .summary = "dst = f(src), or diff_src = diff_dst * f'(src)",
                               .fields = fields,
                               .plan = plan_eltwise,
                               .recipe = eltwise_recipe,
                               .expect = expect_eltwise};
