/* The quantized elementwise add, stated in ranges: its plan, data and expected values. */
#include "drivers/ranges/ranges.h"
#include "harness/data/elements.h"

static void plan_operator(plan *pl) {
    qb_type dst = plan_find(pl, QB_DST, 0)->tensor.type;
    if (pl->op.tensor_count != 3 || !is_int8(pl->tensors[0]->type) ||
        !is_int8(pl->tensors[1]->type) || (!is_int8(dst) && dst != QB_S32))
        plan_reject(pl, PLAN_INVALID, "ranges add two inputs of s8 or u8, into s8, u8 or s32");
    if (pl->scales[0] != 1 || pl->scales[1] != 1)
        plan_reject(pl, PLAN_INVALID, "ranges leave no room for scales");
    plan_ranges(
        pl, (range_source[RANGE_COUNT]){
                RANGE_GIVEN, RANGE_GIVEN, [QB_DST_RANGE] = dst == QB_S32 ? NO_RANGE : RANGE_GIVEN});
}

static fill_spec choose_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    if (o->tensor.role == QB_RANGE)
        return range_fill_spec(pl, o, kind);
    return fill_default(o->initial_type, kind, 1);
}

static void expect_output(const plan *pl, const operand *output, chunk part, interval *expected) {
    qb_type dst = pl->tensors[2]->type;
    factor radius = range_radius(given_range(pl, QB_DST_RANGE));
    if (dst == QB_S32)
        radius = (factor){range_radius(given_range(pl, QB_SRC_RANGE)).value +
                              range_radius(given_range(pl, QB_SRC1_RANGE)).value,
                          1};
    if (output->tensor.role == QB_OUTPUT_RANGE) {
        if (dst == QB_S32)
            expect_symmetric_range(radius, part, expected);
        else
            expect_range(given_range(pl, QB_DST_RANGE), part, expected);
        return;
    }
    factor to = range_step(dst, radius, convention_of(pl));
    for (int n = 0; n < 2; n++) {
        double values[CHUNK];
        qb_type type = pl->tensors[n]->type;
        bool may_be_halved = type == QB_U8 && pl->tensors[1 - n]->type == QB_S8;
        factor from = given_step(pl, n ? QB_SRC1_RANGE : QB_SRC_RANGE, type);
        read_initial(&pl->operands[n], &output->tensor, part, values);
        for (int i = 0; i < part.count; i++) {
            interval q = may_be_halved ? halved_interval(values[i]) : exactly(values[i]);
            interval term = rescaled(q, from, to);
            expected[i] = n ? added(expected[i], term) : term;
        }
    }
}

const ranged_operator ranged_sum = {plan_operator,
                                    {.fill_spec = choose_fill_spec, .expect = expect_output}};
