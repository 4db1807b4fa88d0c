/* The data and the expected values of a reduction. */
#include "drivers/common/post_ops.h"
#include "drivers/common/reduced_data.h"
#include "drivers/common/tables.h"
#include "harness/base/hash.h"
#include "references/common/types.h"
#include "references/reduction.h"

static reduction reduction_of(const plan *pl) {
    return (reduction){(reduction_algorithm)plan_parameter_value(pl, "algorithm"),
                       (float)plan_parameter_value(pl, "p"),
                       (float)plan_parameter_value(pl, "epsilon")};
}

static grouping groups_of(const plan *pl) { return grouping_by(pl->tensors[0], pl->tensors[1]); }

/* A product must stay in range in any order. On a grid, most factors are 1 or -1, and two in a
 * group are 2 or else 1/2, which for integers is 3. Off the grid, all lie near 1 or -1. */
static void compute_factors(const fill_spec *spec, uint64_t key, chunk part, double *values) {
    (void)key;
    double n = spec->parameters[0], share = smaller(1 / n, 0.3);
    for (int i = 0; i < part.count; i++) {
        double sign = values[i] < 0.5 && spec->low < 0 ? -1 : 1, u = fabs(2 * values[i] - 1);
        double on_grid = u < share ? 2 : u >= 2 * share ? 1 : spec->step < 1 ? 0.5 : 3;
        values[i] = sign * (spec->step > 0 ? on_grid : 1 + (u - 0.5) * smaller(64 / n, 1));
    }
}

/* Means of independent values are all alike, so neighbouring groups get grids of other centres. */
static void compute_shifted(const fill_spec *spec, uint64_t key, chunk part, double *values) {
    int64_t run = (int64_t)spec->parameters[0], groups = (int64_t)spec->parameters[1];
    double half = floor((spec->high - spec->low) / spec->step / 2) + 1;
    for (int i = 0; i < part.count; i++) {
        double shift =
            0x1p-32 * (double)(hash_word(key, (uint64_t)((part.first + i) / run % groups)) >> 32);
        values[i] = spec->low + (floor(shift * half) + floor(values[i] * half)) * spec->step;
    }
}

/* Values of about `size`, of which `n` have an exact sum of this power. */
static fill_spec exact_terms(qb_type type, double size, double n, double power) {
    double steps = CLAMP(binade(pow(0x1p23 / n, 1 / power)), 1, 4096);
    if (types[type].is_integer)
        size = CLAMP(size, 1, steps);
    return fill_grid(type, binade(size) / steps, -size, size);
}

static fill_spec exact_fill_spec(const plan *pl, const grouping *g) {
    static const fill_formula shifted = {"shifted", compute_shifted};
    qb_type type = pl->tensors[0]->type;
    reduction r = reduction_of(pl);
    double n = larger((double)g->members, 1), size = result_size(pl, pl->tensors[1]->type);
    if (r.algorithm == REDUCE_SUM) {
        double terms = types[type].lowest < 0 ? sqrt(n) : n;
        return fill_sparse(exact_terms(type, size / terms, n, 1),
                           types[type].is_integer ? size / terms : 1);
    }
    /* Half of the sums then lie below an epsilon that raises them. */
    if (r.algorithm >= NORM_MAX) {
        bool is_raised =
            r.epsilon > 0 && (r.algorithm == NORM_MAX || r.algorithm == NORM_POWER_MAX);
        return exact_terms(type, is_raised ? pow((r.p + 1) * r.epsilon / n, 1 / r.p) : 2, n,
                           smaller(r.p, 2));
    }
    fill_spec spec = exact_terms(type, size, n, 1);
    int a = g->rank - 1 - (g->rank > 1 && g->steps[g->rank - 1] == 0);
    spec.kind = FILL_COMPUTED;
    spec.formula = &shifted;
    spec.parameters[0] = a < g->rank - 1 ? (double)g->extents[a + 1] : 1;
    spec.parameters[1] = g->steps[a] ? (double)g->extents[a] : 1;
    return spec;
}

static fill_spec src_fill_spec(const plan *pl, const grouping *g, data_kind kind) {
    static const fill_formula factors = {"factors", compute_factors};
    const type_traits *type = &types[pl->tensors[0]->type];
    qb_type src = pl->tensors[0]->type;
    reduction r = reduction_of(pl);
    double n = larger((double)g->members, 1), size = result_size(pl, pl->tensors[1]->type);
    if (r.algorithm == REDUCE_MUL && (n > 3 || kind == DATA_EXACT || type->bits > 8))
        return (fill_spec){FILL_COMPUTED, .low = type->lowest,
                           .step = type->is_integer     ? 1
                                   : kind == DATA_EXACT ? 0.5
                                                        : 0,
                           .parameters = {n}, .formula = &factors};
    if (kind == DATA_EXACT && r.algorithm <= REDUCE_MIN) {
        fill_spec range = fill_uniform(src, -size, size);
        return r.algorithm == REDUCE_MAX ? fill_peaks(range.low, range.high, n)
                                         : fill_peaks(range.high, range.low, n);
    }
    if (kind == DATA_EXACT)
        return exact_fill_spec(pl, g);
    /* In a long sum, values of every magnitude would leave only the largest few to count. */
    if (kind == DATA_ORDINARY || (n > 16 && r.algorithm > REDUCE_MIN))
        return fill_default(src, kind, type->is_integer ? larger(0x1p30 / n, 1) : 2);
    double limit = r.algorithm <= REDUCE_MIN ? FLT_MAX
                   : type->is_integer        ? 0x1p30 / n
                                             : pow(FLT_MAX / 2 / n, 1 / r.p);
    return fill_wide(src, size, limit);
}

static fill_spec reduction_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    if (o->tensor.is_output)
        return fill_old_dst(pl, o);
    grouping g = groups_of(pl);
    fill_spec spec = src_fill_spec(pl, &g, kind);
    spec.specials = group_specials(o, kind, &g, 1);
    return spec;
}

/* For each group: the total of its terms, and after all those, the sum of their magnitudes. */
typedef struct {
    double *totals;
    double step; /* of the grid of src, or 0 */
} group_totals;

static double table_memory(const plan *pl) {
    return 2 * sizeof(double) * (double)groups_of(pl).count;
}

static bool prepare_totals(plan *pl, buffer_cache *memory) {
    grouping g = groups_of(pl);
    reduction r = reduction_of(pl);
    qb_binary op = folding_operation(r);
    bool is_new;
    double *totals = get_tables(pl, memory, 2 * g.count, &is_new);
    double step = types[pl->tensors[0]->type].is_integer ? 1
                  : pl->has_exact_data                   ? src_fill_spec(pl, &g, DATA_EXACT).step
                                                         : 0;
    *PREPARED(group_totals, pl) = (group_totals){totals, step};
    for (int64_t i = 0; is_new && i < g.count; i++)
        totals[i] = op == QB_MAX ? -INFINITY : op == QB_MIN ? INFINITY : op == QB_MUL ? 1 : 0;
    for (int64_t n = 0, elements = g.count * g.members; is_new && n < chunk_count(elements); n++) {
        chunk part = nth_chunk(elements, n);
        double terms[CHUNK];
        group_runs runs;
        find_runs(&g, part.first, part.count, &runs);
        read_elements(pl->operands, part.first, part.count, terms);
        reduction_terms(r, part.count, terms);
        fold_groups(&runs, op, terms, totals);
        for (int i = 0; i < part.count; i++)
            terms[i] = fabs(terms[i]);
        fold_groups(&runs, QB_ADD, terms, totals + g.count);
    }
    return totals;
}

static void expect_reduction(const plan *pl, const operand *output, chunk part,
                             interval *expected) {
    const group_totals *all = PREPARED(const group_totals, pl);
    const double *totals = all->totals + part.first;
    grouping g = groups_of(pl);
    reduction r = reduction_of(pl);
    for (int i = 0; i < part.count; i++)
        expected[i] = reduction_interval(r, pl->tensors[0]->type, (double)g.members, all->step,
                                         totals[i], totals[g.count + i]);
    apply_epilogue(pl, output, part, expected);
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    grouping g = groups_of(pl);
    g_autofree double *src = read_group(pl->operands, &g, index);
    epilogue e = read_epilogue(pl, output, index);
    return reference_epilogue(&e, reference_reduction(reduction_of(pl), src, g.members));
}

const checker reduction_checker = {.fill_spec = reduction_fill_spec,
                                   .prepare = prepare_totals,
                                   .expect = expect_reduction,
                                   .reference = reference_element,
                                   .extra_memory = table_memory};
