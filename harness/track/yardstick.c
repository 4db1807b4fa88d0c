/* Turns the ratios and intervals of stored rows into changes and their noise. */
#include "harness/track/yardstick.h"

/* Separate runs differ by a little that no interval within a run shows, such as where the
 * libraries' files lie in memory. This makes it 1% between two runs. */
#define RUN_DEVIATION 0.007

/* Load does not slow two libraries exactly alike, least of all on a problem whose ratio wavers even
 * without it. So each such difference in the load adds the deviation of the steadier run. */
#define LOAD_STEP_PCT 12

/* A wavering ratio can also stay in one state for a whole run, and its interval is then too narrow.
 * So a change must clear the threshold by this many deviations. */
#define MARGIN 1.5

static bool has_ratio(const result *r) {
    return !isnan(time_of(r)) && *r->yardstick.hash &&
           !isnan(r->yardstick.ratio + r->yardstick.low + r->yardstick.high);
}

bool share_yardstick(const result *a, const result *b) {
    return has_ratio(a) && has_ratio(b) && same_word(a->yardstick.hash, b->yardstick.hash);
}

static double deviation_within_run(const result *r) {
    return log(r->yardstick.high / r->yardstick.low) / 2 / DEVIATES_95;
}

double ratio_deviation(const result *r, const result *other) {
    double own = deviation_within_run(r), steadier = fmin(own, deviation_within_run(other));
    double loads = fmax(fabs(r->yardstick.load_pct - other->yardstick.load_pct), 0);
    return hypot(hypot(own, RUN_DEVIATION), steadier * loads / LOAD_STEP_PCT);
}

/* The base is the mean of the ratios' logarithms, in which a narrow interval weighs more. */
time_change change_by_yardstick(const result *const *bases, int count, const result *new) {
    double n = 0, weights = 0, sum = 0, squares = 0, new_deviation = 0;
    for (int k = 0; k < count; k++) {
        if (!share_yardstick(bases[k], new))
            continue;
        double x = log(new->yardstick.ratio / bases[k]->yardstick.ratio);
        double weight = pow(ratio_deviation(bases[k], bases[k]), -2);
        n++;
        weights += weight;
        sum += weight * x;
        squares += weight * x * x;
        new_deviation += weight * ratio_deviation(new, bases[k]);
    }
    if (n == 0)
        return (time_change){NAN};
    /* If the bases differ more than their intervals allow, the new interval is too narrow also. */
    double excess = n > 1 ? fmax((squares - sum * sum / weights) / (n - 1), 1) : 1;
    return (time_change){sum / weights,
                         sqrt(excess * (1 / weights + pow(new_deviation / weights, 2)))};
}

run_noise yardstick_noise(double deviation, double deviates, double threshold) {
    return (run_noise){.deviates = deviates,
                       .least = fmax(deviates * deviation, threshold + MARGIN * deviation)};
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
