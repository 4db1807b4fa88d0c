/* The fill_specs that checkers share. */
#include "harness/data/fill_spec.h"

#include "references/common/types.h"

static fill_spec within_type(fill_kind kind, qb_type type, double low, double high) {
    return (fill_spec){.kind = kind,
                       .low = larger(low, types[type].lowest),
                       .high = smaller(high, types[type].highest)};
}

fill_spec fill_grid(qb_type type, double step, double low, double high) {
    fill_spec spec = within_type(FILL_GRID, type, low, high);
    spec.step = types[type].is_integer ? larger(step, 1) : step;
    spec.low = ceil(spec.low / spec.step) * spec.step;
    spec.high = larger(spec.low, floor(spec.high / spec.step) * spec.step);
    return spec;
}

fill_spec fill_uniform(qb_type type, double low, double high) {
    return types[type].is_integer ? fill_grid(type, 1, low, high)
                                  : within_type(FILL_UNIFORM, type, low, high);
}

fill_spec fill_wide(qb_type type, double typical, double limit) {
    fill_spec spec = within_type(FILL_WIDE, type, -limit, limit);
    spec.typical = smaller(typical, spec.high);
    spec.edge_value_count = 1;
    return spec;
}

fill_spec fill_default(qb_type type, data_kind kind, double size) {
    if (types[type].is_integer && types[type].bits <= 8)
        return fill_uniform(type, -INFINITY, INFINITY);
    if (kind == DATA_EXACT)
        return fill_grid(type, binade(size) / 64, -size, size);
    return fill_uniform(type, -size, size);
}

fill_spec fill_spanning(qb_type type, data_kind kind, double typical, double limit) {
    typical = smaller(larger(typical, 0x1p-100), smaller(limit, types[type].highest));
    if (kind == DATA_FULL_RANGE)
        return fill_wide(type, typical, limit);
    if (kind == DATA_ORDINARY || (types[type].is_integer && types[type].bits <= 8 && typical > 64))
        return fill_default(type, kind, typical);
    /* 13 bits: enough for ties in f16, and few enough that sums and short scales stay exact. */
    double size = types[type].is_integer ? larger(typical, 8) : typical;
    return fill_grid(type, binade(size) / 4096, -size, size);
}

/* Zero must be common. Any other value is true, even one that is negative or has no low bit. */
fill_spec fill_condition(data_kind kind) {
    return kind == DATA_FULL_RANGE ? fill_grid(QB_S8, 64, -128, 64) : fill_grid(QB_S8, 1, 0, 1);
}

double typical_size(qb_type type) { return smaller(1.25 * types[type].highest, 320); }

/* A new scale halves the result, so it causes no overflow, and keeps its mantissa, so the same
 * steps are exact. It must be a normal number of its type. */
double common_scale(const plan *pl, qb_role tensor) {
    const quantizer *q = &pl->problem->scales.of[tensor];
    if (!pl->has_new_quantizers || !q->given)
        return q->value;
    double other = tensor == QB_DST ? q->value * 2 : q->value / 2;
    bool fits = fabs(other) >= two_to(1 - types[q->type].bias) &&
                fabs(other) <= smaller(types[q->type].highest, 1 / (double)FLT_MIN);
    return fits ? other : q->value;
}

double common_zero_point(const plan *pl, qb_role tensor) {
    const quantizer *q = &pl->problem->zero_points.of[tensor];
    return q->value + (!pl->has_new_quantizers || !q->given ? 0 : q->value > 1 ? -1 : 1);
}

double scale_size(const plan *pl, qb_role tensor) {
    const quantizer *q = &pl->problem->scales.of[tensor];
    if (q->mask == 0)
        return q->value != 0 ? fabs(common_scale(pl, tensor)) : 1;
    /* Weights' scales bring a long integer sum back to the size of its inputs. */
    return tensor == QB_WEIGHTS && types[q->type].bias >= types[QB_F16].bias ? 0x1p-10 : 1;
}

void fill_add_edge_value(fill_spec *spec, double x) {
    if (spec->edge_value_count < MAX_EDGE_VALUES && x >= spec->low && x <= spec->high)
        spec->edge_values[spec->edge_value_count++] = x;
}
