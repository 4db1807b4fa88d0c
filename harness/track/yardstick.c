/* Turns the ratios and intervals of stored rows into changes and their noise. */
#include "harness/track/yardstick.h"

/* Separate runs differ by a little that no interval within a run shows, such as where the
 * libraries' files lie in memory. This makes it 1% between two runs. */
#define RUN_DEVIATION 0.007

/* Load does not slow two libraries exactly alike, least of all on a problem whose ratio wavers
 * within a run. So an interval counts once more for each such difference in the load. */
#define LOAD_STEP_PCT 30

static bool has_ratio(const result *r) {
    return !isnan(time_of(r)) && *r->yardstick.hash &&
           !isnan(r->yardstick.ratio + r->yardstick.low + r->yardstick.high);
}

bool share_yardstick(const result *a, const result *b) {
    return has_ratio(a) && has_ratio(b) && same_word(a->yardstick.hash, b->yardstick.hash);
}

double ratio_deviation(const result *r, double other_load_pct) {
    double own = log(r->yardstick.high / r->yardstick.low) / 2 / DEVIATES_95;
    double load_steps = fmax(fabs(r->yardstick.load_pct - other_load_pct) / LOAD_STEP_PCT, 0);
    return hypot(own * (1 + load_steps), RUN_DEVIATION);
}

/* The base is the mean of the ratios' logarithms, in which a narrow interval weighs more. */
time_change change_by_yardstick(const result *const *bases, int count, const result *new) {
    double n = 0, weights = 0, sum = 0, squares = 0, base_loads = 0;
    for (int k = 0; k < count; k++) {
        if (!share_yardstick(bases[k], new))
            continue;
        double x = log(new->yardstick.ratio / bases[k]->yardstick.ratio);
        double weight = pow(ratio_deviation(bases[k], new->yardstick.load_pct), -2);
        n++;
        weights += weight;
        sum += weight * x;
        squares += weight * x * x;
        base_loads += weight * bases[k]->yardstick.load_pct;
    }
    if (n == 0)
        return (time_change){NAN};
    /* If the bases differ more than their intervals allow, the new interval is too narrow also. */
    double excess = n > 1 ? fmax((squares - sum * sum / weights) / (n - 1), 1) : 1;
    return (time_change){
        sum / weights,
        sqrt(excess * (1 / weights + pow(ratio_deviation(new, base_loads / weights), 2)))};
}

/* A row that was not timed need not name the yardstick of its run. */
static const yardstick_ratio *yardstick_of(const stored_run *run) {
    for (const result *r = first_row(run); r < first_row(run) + run->rows->len; r++)
        if (*r->yardstick.hash)
            return &r->yardstick;
    return &first_row(run)->yardstick;
}

static char *name_of(const yardstick_ratio *y) {
    return *y->hash ? g_strdup_printf("%s (hash %s)", y->library, y->hash) : g_strdup("none");
}

char *yardstick_advice(const run_set *set) {
    static const char remedy[] = "To see changes of a few percent, make every run with the same "
                                 "--yardstick=LIB, a library that stays as it is.";
    for (int k = set->count - 1; k > 0; k--) {
        const yardstick_ratio *a = yardstick_of(&set->runs[k - 1]);
        const yardstick_ratio *b = yardstick_of(&set->runs[k]);
        if (same_word(a->hash, b->hash))
            continue;
        g_autofree char *before = name_of(a), *after = name_of(b);
        return g_strdup_printf("The yardstick differs: %s in %s, and %s in %s. %s", before,
                               set->runs[k - 1].path, after, set->runs[k].path, remedy);
    }
    if (!*yardstick_of(set->runs)->hash)
        return g_strdup_printf("The reports have no yardstick. %s", remedy);
    int lacking = 0;
    for (const stored_run *run = set->runs; run < set->runs + set->count; run++)
        for (const result *r = first_row(run); r < first_row(run) + run->rows->len; r++)
            lacking += !isnan(time_of(r)) && !has_ratio(r);
    return lacking ? g_strdup_printf("Rows without an interval against the yardstick, which are "
                                     "judged by their own times: %d.",
                                     lacking)
                   : NULL;
}
