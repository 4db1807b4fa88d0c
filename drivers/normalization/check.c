/* The expected values of a normalization. */
#include "drivers/common/post_ops.h"
#include "drivers/common/tables.h"
#include "drivers/normalization/normalization.h"
#include "references/binary.h"

_Static_assert((int)CHUNK <= BLOCK_ELEMENTS, "a block must hold a chunk");

/* Besides the values that references/normalization.h lists, each group has these sums of src. */
enum { SUM = BACKWARD_VALUES, SIZE, SQUARES, GROUP_TABLES };

/* Each channel has its scale and its shift, and their gradients, each followed by its error. */
enum {
    SCALES,
    SHIFTS,
    SCALE_GRADIENT,
    SHIFT_GRADIENT = SCALE_GRADIENT + 2,
    CHANNEL_TABLES = SHIFT_GRADIENT + 2
};

typedef struct {
    double *of_group[GROUP_TABLES], *of_channel[CHANNEL_TABLES];
} tables;

static int64_t table_entries(const geometry *g) {
    return GROUP_TABLES * g->groups.count + CHANNEL_TABLES * g->channels.count;
}

static double table_memory(const plan *pl) {
    geometry g = normalization_geometry(pl);
    return (double)table_entries(&g) * sizeof(double);
}

static void read_whole(const plan *pl, qb_role role, double absent, int64_t count, double *values) {
    const operand *o = plan_find(pl, role, 0);
    for (int64_t i = 0; i < count && !o; i++)
        values[i] = absent;
    if (o)
        read_elements(o, 0, count, values);
}

static void add_up_src(const plan *pl, const geometry *g, const tables *t) {
    int64_t elements = qb_element_count(pl->tensors[0]);
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        chunk part = nth_chunk(elements, n);
        double terms[3][CHUNK];
        group_runs runs;
        find_runs(&g->groups, part.first, part.count, &runs);
        read_elements(pl->operands, part.first, part.count, terms[0]);
        for (int i = 0; i < part.count; i++) {
            terms[1][i] = fabs(terms[0][i]);
            terms[2][i] = terms[0][i] * terms[0][i];
        }
        for (int k = 0; k < 3; k++)
            fold_groups(&runs, QB_ADD, terms[k], t->of_group[SUM + k]);
    }
}

static bool has_given_statistics(const geometry *g) {
    return g->is_backward || g->how.has_global_stats;
}

/* Given statistics are kept in place of the first two sums. */
static statistics_bounds statistics_of(const geometry *g, double step, const tables *t,
                                       int64_t group) {
    double sum = t->of_group[SUM][group], size = t->of_group[SIZE][group];
    if (has_given_statistics(g))
        return (statistics_bounds){exactly(sum), exactly(size)};
    return statistics_intervals(g->how, (double)g->groups.members, step, sum, size,
                                t->of_group[SQUARES][group]);
}

typedef struct {
    group_runs groups, channels;
} block_runs;

/* With the first `values` of each group. */
static void read_block(const plan *pl, const geometry *g, chunk part, int values,
                       normalization_block *b, block_runs *runs) {
    const tables *t = PREPARED(const tables, pl);
    b->count = part.count;
    find_runs(&g->groups, part.first, part.count, &runs->groups);
    find_runs(&g->channels, part.first, part.count, &runs->channels);
    read_elements(pl->operands, part.first, part.count, b->src);
    spread_groups(&runs->channels, t->of_channel[SCALES], b->scale);
    spread_groups(&runs->channels, t->of_channel[SHIFTS], b->shift);
    for (int k = 0; k < values; k++)
        spread_groups(&runs->groups, t->of_group[k], b->of_group[k]);
    if (!g->is_backward)
        return;
    read_elements(plan_find(pl, QB_DIFF_DST, 0), part.first, part.count, b->diff_dst);
    mask_gradients(g->how, b);
}

/* `sums` is two tables: for the terms, and for their errors. */
static void add_terms(gradient_terms kind, const normalization_block *b, const group_runs *runs,
                      double *const *sums) {
    double terms[CHUNK], errors[CHUNK];
    list_gradient_terms(kind, b, terms, errors);
    fold_groups(runs, QB_ADD, terms, sums[0]);
    fold_groups(runs, QB_ADD, errors, sums[1]);
}

static void add_up_gradients(const plan *pl, const geometry *g, const tables *t) {
    int64_t elements = qb_element_count(pl->tensors[0]);
    bool is_on_grid = has_gradients_on_grid(pl, g);
    double in_group = (double)g->groups.members, in_channel = (double)g->channels.members;
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        normalization_block b;
        block_runs runs;
        read_block(pl, g, nth_chunk(elements, n), FORWARD_VALUES, &b, &runs);
        if (!g->how.has_global_stats && !g->how.is_rms)
            add_terms((gradient_terms){true, false, is_on_grid, in_group}, &b, &runs.groups,
                      &t->of_group[GRADIENT]);
        if (!g->how.has_global_stats)
            add_terms((gradient_terms){true, true, is_on_grid, in_group}, &b, &runs.groups,
                      &t->of_group[PRODUCT]);
        if (plan_find(pl, QB_DIFF_GAMMA, 0))
            add_terms((gradient_terms){false, true, is_on_grid, in_channel}, &b, &runs.channels,
                      &t->of_channel[SCALE_GRADIENT]);
        if (plan_find(pl, QB_DIFF_BETA, 0))
            add_terms((gradient_terms){false, false, is_on_grid, in_channel}, &b, &runs.channels,
                      &t->of_channel[SHIFT_GRADIENT]);
    }
    for (int k = GRADIENT; k < BACKWARD_VALUES; k++)
        for (int64_t group = 0; group < g->groups.count; group++)
            t->of_group[k][group] /= in_group;
}

static bool prepare_tables(plan *pl, buffer_cache *memory) {
    geometry g = normalization_geometry(pl);
    tables *t = PREPARED(tables, pl);
    bool is_new;
    double *all = get_tables(pl, memory, table_entries(&g), &is_new);
    if (!all)
        return false;
    for (int k = 0; k < GROUP_TABLES; k++, all += g.groups.count)
        t->of_group[k] = all;
    for (int k = 0; k < CHANNEL_TABLES; k++, all += g.channels.count)
        t->of_channel[k] = all;
    if (!is_new)
        return true;
    read_whole(pl, QB_GAMMA, 1, g.channels.count, t->of_channel[SCALES]);
    read_whole(pl, QB_BETA, 0, g.channels.count, t->of_channel[SHIFTS]);
    if (has_given_statistics(&g)) {
        read_whole(pl, QB_MEAN, 0, g.groups.count, t->of_group[SUM]);
        read_whole(pl, QB_VARIANCE, 0, g.groups.count, t->of_group[SIZE]);
    } else {
        add_up_src(pl, &g, t);
    }
    double step = src_grid_step(pl, &g), values[FORWARD_VALUES];
    for (int64_t group = 0; group < g.groups.count; group++) {
        describe_group(g.how, statistics_of(&g, step, t, group), values);
        for (int k = 0; k < FORWARD_VALUES; k++)
            t->of_group[k][group] = values[k];
    }
    if (g.is_backward)
        add_up_gradients(pl, &g, t);
    return true;
}

static void expect_side_tensor(const plan *pl, const geometry *g, qb_role role, chunk part,
                               interval *expected) {
    const tables *t = PREPARED(const tables, pl);
    double *const *sums = &t->of_channel[role == QB_DIFF_GAMMA ? SCALE_GRADIENT : SHIFT_GRADIENT];
    double step = src_grid_step(pl, g);
    for (int64_t i = 0, at = part.first; i < part.count; i++, at++)
        expected[i] = role == QB_MEAN       ? statistics_of(g, step, t, at).mean
                      : role == QB_VARIANCE ? statistics_of(g, step, t, at).variance
                                            : either(sums[1][at] <= FLT_MAX,
                                                     around(sums[0][at], sums[1][at]), anything());
}

static void expect_normalization(const plan *pl, const operand *output, chunk part,
                                 interval *expected) {
    geometry g = normalization_geometry(pl);
    qb_role role = output->tensor.role;
    if (role != QB_DST && role != QB_DIFF_SRC) {
        expect_side_tensor(pl, &g, role, part, expected);
        return;
    }
    normalization_block b;
    block_runs runs;
    read_block(pl, &g, part, g.is_backward ? BACKWARD_VALUES : FORWARD_VALUES, &b, &runs);
    if (g.is_backward) {
        normalization_backward_intervals(&b, expected);
        return;
    }
    normalization_intervals(g.how, &b, expected);
    if (plan_find(pl, QB_SCALES, QB_SRC)) {
        double scales[CHUNK];
        read_optional(pl, QB_SCALES, QB_SRC, 1, &output->tensor, part, scales);
        binary_intervals(QB_MUL, scales, part.count, expected);
    }
    apply_epilogue(pl, output, part, expected);
}

const checker normalization_checker = {.fill_spec = normalization_fill_spec,
                                       .prepare = prepare_tables,
                                       .expect = expect_normalization,
                                       .reference = normalization_element,
                                       .extra_memory = table_memory};
