/* Walks the groups of a tensor in runs, so that the loops over each run vectorize. */
#include "references/common/groups.h"

#include "references/common/interval.h"
#include "references/common/vectorize.h"

grouping make_grouping(int rank, const int64_t *dims, const int64_t *kept) {
    grouping g = {.count = 1, .members = 1};
    for (int d = 0; d < rank; d++) {
        bool is_kept = kept[d] != 1;
        if (dims[d] == 1)
            continue;
        if (g.rank == 0 || is_kept != g.steps[g.rank - 1]) {
            g.extents[g.rank] = 1;
            g.steps[g.rank++] = is_kept;
        }
        g.extents[g.rank - 1] *= dims[d];
    }
    if (g.rank == 0)
        g.extents[g.rank++] = 1;
    for (int a = g.rank - 1; a >= 0; a--) {
        int64_t *product = g.steps[a] ? &g.count : &g.members;
        g.steps[a] *= g.count;
        *product *= g.extents[a];
    }
    return g;
}

int64_t group_of(const grouping *g, int64_t index) {
    int64_t group = 0;
    for (int a = g->rank - 1; a >= 0; index /= g->extents[a--])
        group += index % g->extents[a] * g->steps[a];
    return group;
}

int64_t index_of_member(const grouping *g, int64_t group, int64_t member) {
    int64_t index = 0, stride = 1;
    for (int a = g->rank - 1; a >= 0; stride *= g->extents[a--]) {
        int64_t *rest = g->steps[a] ? &group : &member;
        index += *rest % g->extents[a] * stride;
        *rest /= g->extents[a];
    }
    return index;
}

void find_runs(const grouping *g, int64_t first, int count, group_runs *runs) {
    int64_t at[QB_MAX_RANK] = {0}, group = group_of(g, first);
    int last = g->rank - 1;
    for (int a = last; a >= 0; first /= g->extents[a--])
        at[a] = first % g->extents[a];
    runs->is_within_groups = g->steps[last] == 0;
    for (runs->count = 0; count > 0; count -= runs->lengths[runs->count++]) {
        int64_t left = g->extents[last] - at[last];
        runs->lengths[runs->count] = left < count ? (int)left : count;
        runs->groups[runs->count] = group;
        group -= at[last] * g->steps[last];
        at[last] = 0;
        for (int a = last - 1; a >= 0; at[a--] = 0) {
            group += g->steps[a];
            if (++at[a] < g->extents[a])
                break;
            group -= g->extents[a] * g->steps[a];
        }
    }
}

VECTORIZED static void spread_over_runs(const group_runs *runs, const double *restrict table,
                                        double *restrict values) {
    for (int r = 0; r < runs->count; values += runs->lengths[r++]) {
        const double *entry = table + runs->groups[r];
        if (runs->is_within_groups)
            for (int i = 0; i < runs->lengths[r]; i++)
                values[i] = *entry;
        else
            for (int i = 0; i < runs->lengths[r]; i++)
                values[i] = entry[i];
    }
}

void spread_groups(const group_runs *runs, const double *table, double *values) {
    spread_over_runs(runs, table, values);
}

static inline double folded(qb_binary op, double a, double b) {
    return op == QB_ADD   ? a + b
           : op == QB_MUL ? a * b
           : op == QB_MIN ? smaller(a, b)
                          : larger(a, b);
}

/* A long run goes into a fixed number of partial results, so every CPU gives the same bits. */
static inline double folded_run(qb_binary op, double total, const double *values, int count) {
    enum { LANES = 8 };
    int i = 0;
    if (count >= 2 * LANES) {
        double lanes[LANES];
        memcpy(lanes, values, sizeof lanes);
        for (i = LANES; i + LANES <= count; i += LANES)
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] = folded(op, lanes[lane], values[i + lane]);
        for (int lane = 0; lane < LANES; lane++)
            total = folded(op, total, lanes[lane]);
    }
    for (; i < count; i++)
        total = folded(op, total, values[i]);
    return total;
}

static inline void fold_by(qb_binary op, const group_runs *runs, const double *restrict values,
                           double *restrict table) {
    for (int r = 0; r < runs->count; values += runs->lengths[r++]) {
        double *entry = table + runs->groups[r];
        if (runs->is_within_groups)
            *entry = folded_run(op, *entry, values, runs->lengths[r]);
        else
            for (int i = 0; i < runs->lengths[r]; i++)
                entry[i] = folded(op, entry[i], values[i]);
    }
}

/* Each call has a constant operation, and so gets loops of its own. */
VECTORIZED static void fold(const group_runs *runs, qb_binary op, const double *values,
                            double *table) {
    if (op == QB_ADD)
        fold_by(QB_ADD, runs, values, table);
    else if (op == QB_MUL)
        fold_by(QB_MUL, runs, values, table);
    else if (op == QB_MIN)
        fold_by(QB_MIN, runs, values, table);
    else
        fold_by(QB_MAX, runs, values, table);
}

void fold_groups(const group_runs *runs, qb_binary op, const double *values, double *table) {
    fold(runs, op, values, table);
}
