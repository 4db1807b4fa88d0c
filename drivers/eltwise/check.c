/* The data and the expected values of an eltwise function. */
#include "drivers/common/post_ops.h"
#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "references/common/types.h"
#include "references/eltwise.h"

static bool accumulates(const plan *pl) { return plan_parameter_value(pl, "accumulate") != 0; }

/* The inputs that have a real result; for a dst, the values that the forward pass can give. */
static interval domain_of(qb_function f, qb_role role) {
    qb_algorithm base = base_algorithm(f.algorithm);
    bool from_dst = role == QB_DST;
    if (base == QB_SQRT || base == QB_LOG || (base == QB_POW && f.beta != rintf(f.beta)) ||
        (from_dst && base == QB_EXP))
        return (interval){0, 0, FLT_MAX};
    if (from_dst && (base == QB_TANH || base == QB_LOGISTIC))
        return (interval){0, base == QB_TANH ? -1 : 0, 1};
    return (interval){0, from_dst && base == QB_ELU ? -f.alpha : -FLT_MAX, FLT_MAX};
}

/* Whether the function has exact results, which inputs on a grid would test. */
static bool has_exact_data(qb_function f) {
    return is_point(eltwise_interval(f, exactly(-1))) && is_point(eltwise_interval(f, exactly(2)));
}

static fill_spec eltwise_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    /* Every function has settled to its asymptote in f32 by here. */
    const double typical = 16;
    qb_type type = o->initial_type;
    if (o != pl->operands) {
        fill_spec other = fill_default(type, kind, 4);
        if (o->tensor.role == QB_DIFF_DST)
            other.specials = elementwise_specials(o, kind, 1);
        return other;
    }
    if (types[type].is_integer)
        return fill_spanning(type, kind, 1024, INFINITY);
    qb_function f = pl->op.function;
    interval domain = domain_of(f, o->tensor.role);
    double low = larger(domain.low, -typical), high = smaller(domain.high, typical);
    if (kind == DATA_ORDINARY)
        return fill_uniform(type, larger(low, -4), smaller(high, 4));
    if (kind == DATA_EXACT)
        return has_exact_data(f) ? fill_grid(type, 0x1p-4, low, high)
                                 : fill_uniform(type, low, high);
    fill_spec spec = fill_wide(type, high, domain.high);
    spec.low = larger(spec.low, domain.low);
    critical_inputs critical = eltwise_critical_inputs(f);
    for (int i = critical.count - 1; i > 0; i--)
        fill_add_edge_value(&spec, critical.at[i]);
    fill_add_edge_value(&spec, spec.low);
    fill_add_edge_value(&spec, spec.high);
    /* At the largest input a right result may round to infinity. A little below it, an infinity
     * shows that an intermediate step overflowed. */
    fill_add_edge_value(&spec, 0.75 * spec.high);
    spec.specials = elementwise_specials(o, kind, 0);
    return spec;
}

/* For a problem that accumulates into dst. A kernel may round the result to dst's type first. */
static void add_old_dst(const operand *dst, chunk part, interval *values) {
    double old[CHUNK];
    read_initial(dst, &dst->tensor, part, old);
    for (int i = 0; i < part.count; i++)
        values[i] =
            added(hull(values[i], type_accept(dst->tensor.type, values[i])), exactly(old[i]));
}

static void expect_eltwise(const plan *pl, const operand *output, chunk part, interval *expected) {
    double data[CHUNK], diff_dst[CHUNK];
    int at[SPECIAL_COUNT];
    read_initial(pl->operands, &output->tensor, part, data);
    if (output->tensor.role == QB_DIFF_SRC) {
        read_initial(plan_find(pl, QB_DIFF_DST, 0), &output->tensor, part, diff_dst);
        eltwise_backward_intervals(pl->op.function, data, diff_dst, part.count, expected);
        for (int k = find_non_finite(plan_find(pl, QB_DIFF_DST, 0), part, at); k-- > 0;)
            expected[at[k]] = anything();
        return;
    }
    eltwise_intervals(pl->op.function, data, part.count, expected);
    for (int k = find_non_finite(pl->operands, part, at); k-- > 0;)
        expected[at[k]] = pl->op.post_op_count > 0
                              ? anything()
                              : relied_on(pl->tensors[0]->type, output->tensor.type,
                                          eltwise_special_interval(pl->op.function, data[at[k]]));
    apply_epilogue(pl, output, part, expected);
    if (accumulates(pl))
        add_old_dst(output, part, expected);
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    const qb_tensor *t = &output->tensor;
    double data = read_element(pl, pl->tensors[0]->role, 0, 0, t, index);
    if (t->role == QB_DIFF_SRC)
        return reference_eltwise_backward(pl->op.function, data,
                                          read_element(pl, QB_DIFF_DST, 0, 0, t, index));
    epilogue e = read_epilogue(pl, output, index);
    double dst = reference_epilogue(&e, reference_eltwise(pl->op.function, data));
    return accumulates(pl) ? dst + read_element(pl, QB_DST, 0, 0, t, index) : dst;
}

const checker eltwise_checker = {
    .fill_spec = eltwise_fill_spec, .expect = expect_eltwise, .reference = reference_element};
