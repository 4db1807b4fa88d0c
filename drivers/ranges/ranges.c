/* What the ranged operators share: their tensors, and the ranges of each pass. */
#include "drivers/ranges/ranges.h"

#include "references/common/types.h"

/* The first two passes use the ranges as stated. */
enum { STEADY_PASSES = 2 };

const stated_range *stated(const plan *pl, qb_range which) {
    return &OWN_OF(ranges, pl->problem)->of[which];
}

double convention_of(const plan *pl) {
    return OWN_OF(ranges, pl->problem)->convention ? 127 : 127.5;
}

void plan_ranged_operator(plan *pl, const ranged_operator *ranged) {
    for (qb_range which = 0; which <= QB_DST_RANGE; which++)
        if (stated(pl, which)->source)
            pl->checker = &ranged->checker;
    if (pl->checker == &ranged->checker)
        ranged->plan(pl);
}

void plan_ranges(plan *pl, const range_source wanted[RANGE_COUNT]) {
    static const char *const needs[] = {"no range", "a range of MIN:MAX", "the range data",
                                        "the range per_oc"};
    const shape two = {1, {2}};
    for (int i = 0; i < pl->op.tensor_count; i++)
        if (pl->tensors[i]->role >= QB_OPERAND)
            plan_reject(pl, PLAN_INVALID,
                        "ranges leave no room for scales, zero points, operands or compensation");
    for (qb_range which = 0; which <= QB_DST_RANGE; which++) {
        if (stated(pl, which)->source != wanted[which])
            plan_reject(pl, PLAN_INVALID, "ranges: with these types, %s takes %s",
                        range_names[which], needs[wanted[which]]);
        if (stated(pl, which)->source == RANGE_GIVEN) {
            plan_input(pl, QB_RANGE, (int)which, QB_F32, &two, &(tag){"a"}, NO_PLACE)->is_metadata =
                true;
            pl->passes++;
        }
    }
    const operand *dst = plan_find(pl, QB_DST, 0);
    if (dst && types[dst->tensor.type].is_integer)
        plan_output(pl, QB_OUTPUT_RANGE, 0, QB_F32, &two, &(tag){"a"}, NO_PLACE);
    pl->later_passes = " with new ranges";
    plan_parameter(pl, "convention", convention_of(pl));
}

/* Each later pass widens one more range, at the end that decides its step. This finds a kernel
 * cache whose key leaves out a range. If all ranges changed in one pass, such a key would change
 * too. */
fill_spec range_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    const stated_range *r = stated(pl, (qb_range)o->tensor.index);
    fill_spec listed = {FILL_LISTED, 2, .edge_values = {r->min, r->max}};
    int turn = STEADY_PASSES;
    for (const operand *earlier = pl->operands; earlier < o; earlier++)
        turn += earlier->tensor.role == QB_RANGE;
    if (kind != DATA_ORDINARY && pl->pass >= turn)
        listed.edge_values[r->max > -r->min] *= 1.125;
    return listed;
}

double stated_step(const plan *pl, qb_range which, qb_type type) {
    range r = {stated(pl, which)->min, stated(pl, which)->max};
    return range_step(type, range_radius(r), convention_of(pl)).value;
}

range given_range(const plan *pl, qb_range which) {
    const operand *o = plan_find(pl, QB_RANGE, (int)which);
    const float *ends = o ? o->initial : (const float[]){0, 0};
    return (range){ends[0], ends[1]};
}

factor given_step(const plan *pl, qb_range which, qb_type type) {
    return range_step(type, range_radius(given_range(pl, which)), convention_of(pl));
}

void expect_range(range r, chunk part, interval *expected) {
    for (int i = 0; i < part.count; i++)
        expected[i] = exactly(part.first + i == 0 ? r.min : r.max);
}

void expect_symmetric_range(factor radius, chunk part, interval *expected) {
    for (int i = 0; i < part.count; i++)
        expected[i] = multiplied(exactly(part.first + i == 0 ? -1 : 1), radius);
}
