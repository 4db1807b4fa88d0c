/* The formulas of peaked and of sparse data, and the places of special values among groups. */
#include "drivers/common/reduced_data.h"

#include "harness/data/special_values.h"

static void compute_peaks(const fill_spec *spec, uint64_t key, chunk part, double *values) {
    (void)key;
    for (int i = 0; i < part.count; i++)
        values[i] = spec->low + (spec->high - spec->low) / (1 + values[i] * spec->parameters[0]);
}

fill_spec fill_peaks(double from, double to, double n) {
    static const fill_formula formula = {"peaks", compute_peaks};
    return (fill_spec){FILL_COMPUTED, .low = from, .high = to, .parameters = {n + 3},
                       .formula = &formula};
}

static void compute_sparse(const fill_spec *spec, uint64_t key, chunk part, double *values) {
    (void)key;
    double share = spec->parameters[0], points = (spec->high - spec->low) / spec->step + 1;
    for (int i = 0; i < part.count; i++)
        values[i] =
            values[i] < share ? spec->low + floor(values[i] / share * points) * spec->step : 0;
}

fill_spec fill_sparse(fill_spec grid, double share) {
    static const fill_formula formula = {"sparse", compute_sparse};
    if (share >= 1)
        return grid;
    grid.kind = FILL_COMPUTED;
    grid.parameters[0] = share;
    grid.formula = &formula;
    return grid;
}

/* The first group, where faults gather, stays without one. */
special_places group_specials(const operand *input, data_kind kind, const grouping *g,
                              int64_t results_per_group) {
    if (!takes_special_values(input, kind) || g->count < MIN_FOR_SPECIAL_VALUES || g->members == 0)
        return (special_places){0};
    for (int a = 0; a < g->rank; a++) {
        int64_t group = g->steps[a], apart = (g->extents[a] - 1) / SPECIAL_COUNT;
        if (group == 0 || apart == 0)
            continue;
        int64_t first = index_of_member(g, group, 0),
                result = results_per_group ? group * results_per_group : first;
        return (special_places){first, first * apart, result, result * apart};
    }
    return (special_places){0};
}
