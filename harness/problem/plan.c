/* Making a plan, and the steps by which a driver adds to it. */
#include "harness/problem/plan.h"

#include "harness/problem/driver.h"
#include "harness/problem/layout.h"
#include "harness/problem/problem.h"
#include "references/common/algorithms.h"
#include "references/common/types.h"

void plan_reject(plan *pl, plan_state state, const char *format, ...) {
    /* A mistake in the input must be reported even if the problem would be skipped. */
    if (pl->state != PLAN_READY && (state != PLAN_CONTRADICTORY || pl->state == state))
        return;
    pl->state = state;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(pl->reason.text, sizeof pl->reason.text, format, arguments);
    va_end(arguments);
}

static bool is_gradient(qb_role role) { return role >= QB_DIFF_SRC && role <= QB_DIFF_BIAS; }

qb_text operand_name(const operand *o) {
    const qb_tensor *t = &o->tensor;
    qb_text name;
    if (o->declared)
        snprintf(name.text, sizeof name, "%s%s%.0d", t->role == o->declared->role ? "" : "diff_",
                 o->declared->name, t->index == o->declared->index ? 0 : t->index);
    else if (t->role == QB_OPERAND || t->role == QB_CONDITION)
        snprintf(name.text, sizeof name, "post_op%d%s", t->index,
                 t->role == QB_CONDITION ? "_condition" : "");
    else
        snprintf(name.text, sizeof name, "%s_%s", quantized_tensor_names[t->index],
                 t->role == QB_SCALES ? "scales" : "zero_points");
    return name;
}

static const driver_tensor *declaration_of(const driver *d, qb_role role, int index) {
    if (role == QB_OPERAND || role == QB_CONDITION || role == QB_SCALES || role == QB_ZERO_POINTS)
        return NULL;
    const driver_tensor *declared =
        driver_tensor_find(d, is_gradient(role) ? role - QB_DIFF_SRC : role, index);
    g_assert(declared);
    return declared;
}

operand *plan_input(plan *pl, qb_role role, int index, qb_type type, const shape *dims,
                    const tag *layout, int place) {
    g_assert(pl->op.tensor_count < QB_MAX_TENSORS);
    operand *o = &pl->operands[pl->op.tensor_count];
    *o = (operand){.tensor = {.role = role, .index = index, .type = type, .rank = dims->rank},
                   .declared = declaration_of(pl->problem->driver, role, index),
                   .place = place,
                   .initial_type = type};
    qb_tensor *t = pl->tensors[pl->op.tensor_count++] = &o->tensor;
    memcpy(t->dims, dims->dims, (size_t)dims->rank * sizeof *t->dims);
    g_autoptr(GError) error = NULL;
    if (check_element_count(dims, &error) && lay_out(t, pl->problem, layout, place, &error))
        t->size = layout_size(t);
    else
        plan_reject(pl, PLAN_CONTRADICTORY, "%s: %s", operand_name(o).text, error->message);
    if (type == QB_F64)
        plan_reject(pl, PLAN_UNSUPPORTED, "f64 needs a GPU, and a reference beyond double");
    if (place != NO_PLACE)
        pl->places = MAX(pl->places, place + 1);
    return o;
}

operand *plan_output(plan *pl, qb_role role, int index, qb_type type, const shape *dims,
                     const tag *layout, int place) {
    operand *o = plan_input(pl, role, index, type, dims, layout, place);
    o->tensor.is_output = true;
    o->initial_type = QB_NO_TYPE;
    return o;
}

static shape masked(plan *pl, const shape *dims, int *mask) {
    if (*mask != EVERY_DIM && *mask >> dims->rank)
        plan_reject(pl, PLAN_INVALID, "a policy names a dimension that the tensor lacks");
    *mask &= (1 << dims->rank) - 1;
    shape result = *dims;
    for (int d = 0; d < dims->rank; d++)
        if (!(*mask >> d & 1))
            result.dims[d] = 1;
    return result;
}

static operand *add_masked(plan *pl, qb_role role, int index, qb_type type, const shape *dims,
                           int mask, const tag *layout) {
    shape own = masked(pl, dims, &mask);
    operand *o = plan_input(pl, role, index, type, &own, layout, NO_PLACE);
    o->tensor.mask = mask;
    return o;
}

operand *plan_per_channel(plan *pl, qb_role role, int index, qb_type type, const shape *dims,
                          int mask) {
    return add_masked(pl, role, index, type, dims, mask, &(tag){"abx"});
}

static void add_quantizer(plan *pl, qb_role role, int of, const quantizer *q, shape dims) {
    for (int g = 0; g < 2 && q->groups[0]; g++) {
        int d = dims.rank - 2 + g;
        if (d < 0 || dims.dims[d] % q->groups[g])
            plan_reject(pl, PLAN_INVALID, "groups must divide the last two dimensions");
        else
            dims.dims[d] /= q->groups[g];
    }
    if (role == QB_SCALES && of == QB_DST && q->mask == 0 && q->value == 0)
        plan_reject(pl, PLAN_CONTRADICTORY,
                    "attr-scales: the dst scale divides, so it cannot be 0");
    if (q->type != QB_F64 && types[q->type].is_integer != (role == QB_ZERO_POINTS))
        plan_reject(pl, PLAN_INVALID, "scales need a float type, and zero points an integer");
    int mask = policy_mask(pl->problem, quantized_role(of), q->mask);
    operand *o = plan_per_channel(pl, role, of, q->type, &dims, mask);
    memcpy(o->tensor.groups, q->groups, sizeof q->groups);
    o->tensor.is_host_scalar = q->is_host_scalar;
}

void plan_quantizers(plan *pl, int tensor, const shape *dims) {
    const problem *p = pl->problem;
    if (p->scales.of[tensor].given)
        add_quantizer(pl, QB_SCALES, tensor, &p->scales.of[tensor], *dims);
    if (p->zero_points.of[tensor].given)
        add_quantizer(pl, QB_ZERO_POINTS, tensor, &p->zero_points.of[tensor], *dims);
}

static void add_sum_post_op(plan *pl, const qb_post_op *sum, operand *dst) {
    qb_type type = sum->type ? sum->type : dst->tensor.type;
    if (types[type].bits != types[dst->tensor.type].bits)
        plan_reject(pl, PLAN_INVALID, "a sum post-op's type must be as wide as dst's");
    if (dst->initial_type && dst->initial_type != type)
        plan_reject(pl, PLAN_INVALID, "all sum post-ops must read dst as one type");
    dst->initial_type = type;
}

void plan_post_ops(plan *pl, operand *dst) {
    const post_op_list *list = &pl->problem->post_ops;
    shape dims = {.rank = dst->tensor.rank};
    memcpy(dims.dims, dst->tensor.dims, sizeof dims.dims);
    pl->op.post_op_count = list->count;
    for (int i = 0; i < list->count; i++) {
        const post_op *entry = &list->items[i];
        pl->post_ops[i] = &entry->op;
        if (entry->op.kind == QB_POST_SUM)
            add_sum_post_op(pl, &entry->op, dst);
        else if (entry->op.kind != QB_POST_ELTWISE)
            add_masked(pl, QB_OPERAND, i, entry->operand_type, &dims,
                       policy_mask(pl->problem, QB_OPERAND, entry->mask),
                       entry->op.kind == QB_POST_PRELU ? &(tag){"axb"} : &entry->layout);
        else if (invalid_parameters_reason(entry->op.function))
            plan_reject(pl, PLAN_INVALID, "%s", invalid_parameters_reason(entry->op.function));
        if (is_select(&entry->op))
            add_masked(pl, QB_CONDITION, i, QB_S8, &dims, EVERY_DIM, &(tag){"any"});
    }
}

void plan_in_place(plan *pl, const operand *input, operand *output) {
    const qb_tensor *in = &input->tensor, *out = &output->tensor;
    if (!pl->problem->in_place)
        return;
    if (in->type != out->type || strcmp(in->tag, out->tag) != 0 || in->size != out->size ||
        in->layout.offset != out->layout.offset ||
        memcmp(in->layout.strides, out->layout.strides, sizeof in->layout.strides) != 0)
        plan_reject(pl, PLAN_INVALID, "in place needs one type and one layout on both sides");
    if (output->initial_type)
        plan_reject(pl, PLAN_INVALID, "in place leaves no old dst to add to");
    pl->op.in_place = true;
    output->overwrites = input;
}

void plan_parameter(plan *pl, const char *name, double value) {
    g_assert(pl->op.parameter_count < MAX_PARAMETERS);
    pl->parameters[pl->op.parameter_count++] = (qb_parameter){name, value};
}

double plan_parameter_value(const plan *pl, const char *name) {
    for (int i = 0; i < pl->op.parameter_count; i++)
        if (strcmp(pl->parameters[i].name, name) == 0)
            return pl->parameters[i].value;
    return 0;
}

void plan_make(plan *pl, const problem *p) {
    memset(pl, 0, offsetof(plan, operands));
    pl->problem = p;
    pl->checker = p->driver->checker;
    pl->passes = 2;
    pl->op = (qb_op){.driver = p->driver->name,
                     .tensors = pl->tensors,
                     .post_ops = pl->post_ops,
                     .parameters = pl->parameters,
                     .fpmath = p->fpmath.mode,
                     .fpmath_on_integers = p->fpmath.on_integers,
                     .accumulation = p->accumulation,
                     .user_scratchpad = p->scratchpad != 0,
                     .deterministic = p->deterministic};
    if (*p->unhonoured)
        plan_reject(pl, PLAN_UNSUPPORTED, "qbench cannot honour --%s", p->unhonoured);
    p->driver->plan(pl);
    if (MAX(p->strides.count, p->views.count) > pl->places)
        plan_reject(pl, PLAN_CONTRADICTORY, "strides and views take at most %d entries here",
                    pl->places);
    /* A list of directions is bound to give src, wei or dst a quantizer in a pass that lacks the
     * tensor, and such a problem is skipped. No direction adds a src1, so that one is a mistake. */
    for (int i = 0; i < QUANTIZED_COUNT; i++)
        if ((p->scales.of[i].given && !plan_find(pl, QB_SCALES, i)) ||
            (p->zero_points.of[i].given && !plan_find(pl, QB_ZERO_POINTS, i)))
            plan_reject(pl, i == QB_SRC1 ? PLAN_CONTRADICTORY : PLAN_INVALID,
                        "there is no %s to take scales or zero points", quantized_tensor_names[i]);
    if (p->post_ops.count != pl->op.post_op_count)
        plan_reject(pl, PLAN_INVALID, "a backward pass takes no post-ops");
}

const operand *plan_find(const plan *pl, qb_role role, int index) {
    return (const operand *)qb_find(&pl->op, role, index);
}

const qb_tensor *plan_placed(const plan *pl, int place) {
    for (int i = 0; i < pl->op.tensor_count && place < pl->places; i++)
        if (pl->operands[i].place == place)
            return pl->tensors[i];
    return NULL;
}

bool is_overwritten(const plan *pl, const operand *input) {
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        if (o->overwrites == input)
            return true;
    return false;
}

bool reads_own_output(const plan *pl) {
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        if (o->tensor.is_output && (o->overwrites || o->initial_type))
            return true;
    return false;
}

double plan_bytes(const plan *pl) {
    double bytes = 0;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        bytes += (double)bytes_for(o->tensor.type, qb_element_count(&o->tensor)) *
                 (o->tensor.is_output + (o->initial_type != QB_NO_TYPE));
    return bytes;
}

double plan_work(const plan *pl) {
    double work = pl->flops / 16;
    for (int i = 0; i < pl->op.tensor_count; i++)
        work += (double)qb_element_count(pl->tensors[i]);
    return work;
}
