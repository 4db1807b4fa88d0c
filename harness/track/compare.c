/* Compares the statuses and times of stored runs. See docs/tracking.md. */
#include "harness/track/track.h"

#include "harness/base/quantile.h"
#include "harness/report/output.h"
#include "harness/report/summary.h"
#include "harness/track/noise.h"
#include "harness/track/runs.h"
#include "harness/track/yardstick.h"

/* The interquartile range of a normal distribution, in standard deviations. */
#define QUARTILE_RANGE 1.349

/* A mean comes from one timing of some 20 ms, which a hiccup of the machine lengthens by a quarter,
 * and heavy load by far more. So beside a yardstick's ratio, it counts only if it outgrew the
 * median by a factor that rises with the load between these two. */
#define IDLE_STALL 1.5
#define LOADED_STALL 4.5

/* The median of one figure, given by its offset, over the baselines that timed the problem and have
 * it. */
static double median_of(const result *const *series, int baselines, size_t figure) {
    g_autofree double *values = g_new(double, (size_t)baselines);
    size_t n = 0;
    for (int k = 0; k < baselines; k++) {
        values[n] = isnan(time_of(series[k]))
                        ? NAN
                        : G_STRUCT_MEMBER(const double, &series[k]->figures, figure);
        n += isnan(values[n]) ? 0 : 1;
    }
    return quantile(values, n, 0.5);
}

/* Makes the base row for a problem: that of the last baseline that has it, with the median of all
 * the baselines' times. `deviation` receives how much a further run's log time would be expected to
 * differ from that median. NULL if no baseline has the problem. */
static const result *baseline_of(const result *const *series, int baselines, result *base,
                                 double *deviation) {
    g_autofree double *logs = g_new(double, (size_t)baselines);
    size_t n = 0;
    const result *found = NULL;
    for (int k = 0; k < baselines; k++) {
        found = series[k] ? series[k] : found;
        if (!isnan(time_of(series[k])))
            logs[n++] = log(time_of(series[k]));
    }
    double median = quantile(logs, n, 0.5), squares = 0;
    for (size_t i = 0; i < n; i++)
        squares += pow(logs[i] - median, 2);
    *deviation = n > 1 ? sqrt(squares / (double)(n - 1) * (1 + 1 / (double)n)) : 0;
    if (!found)
        return NULL;
    *base = *found;
    base->figures.time_us = exp(median);
    base->figures.mean_us = median_of(series, baselines, offsetof(figures, mean_us));
    base->figures.wait_pct = median_of(series, baselines, offsetof(figures, wait_pct));
    base->figures.load_pct = median_of(series, baselines, offsetof(figures, load_pct));
    return base;
}

/* Compares the statuses of problem `i`, and sets its change of time. The comparison points into
 * `sides`. */
static comparison compare_series(const run_set *set, const gate *g, guint i, result sides[2],
                                 time_change *change) {
    const result **series = series_at(set, i);
    double deviation;
    result *base = baseline_of(series, set->count - 1, &sides[0], &deviation) ? &sides[0] : NULL;
    result *new = series[set->count - 1] ? &sides[1] : NULL;
    if (new)
        *new = *series[set->count - 1];
    comparison c = gate_compare(g, base, new);
    for (int k = 0; k < set->count - 1 && new; k++)
        c.conditions_differ |= !isnan(time_of(series[k])) && !were_timed_alike(series[k], new);
    *change = (time_change){NAN, 0};
    if (c.verdict == VERDICT_UNTIMED && base && new) {
        double spread = hypot(base->figures.spread_pct, new->figures.spread_pct) / 100;
        *change = (time_change){log(time_of(new) / time_of(base)),
                                fmax(deviation, log1p(spread) / QUARTILE_RANGE / 2),
                                !g_str_equal(base->impl, new->impl)};
    }
    return c;
}

static bool a_side_met_load(const comparison *c) { return met_load(c->base) || met_load(c->new); }

/* The mean is at least the median, but for the waits that were taken out of it. */
static double mean_over_median(const result *r) {
    return r->figures.mean_us < r->figures.time_us ? 1 : r->figures.mean_us / r->figures.time_us;
}

/* A yardstick says nothing of the means, so they are judged by how far they outgrew the medians.
 * `new` is c->new, and gets the time that agrees with the ratio. */
static void follow_yardstick(comparison *c, result *new) {
    double growth = mean_over_median(new) / mean_over_median(c->base);
    double load = fmax(new->figures.load_pct, 0) / 100;
    bool stalls = growth > IDLE_STALL + load * (LOADED_STALL - IDLE_STALL);
    c->mean_ratio = c->ratio * growth;
    c->mean_ratio_high = stalls ? c->ratio_high * growth : NAN;
    new->figures.time_us = c->base->figures.time_us * c->ratio;
}

static void follow_own_times(comparison *c, bool was_overloaded) {
    c->mean_ratio = c->new->figures.mean_us / c->base->figures.mean_us;
    c->mean_ratio_high = c->mean_ratio * c->ratio_high / c->ratio;
    c->is_disturbed = was_overloaded || a_side_met_load(c);
}

/* One run cannot tell a library that stalls from a machine that stalled. So a mean time that has
 * grown makes the verdict inconclusive, but never `slower`. Times that are not comparable make it
 * inconclusive too. */
static void check_comparability(comparison *c, double limit) {
    if (c->conditions_differ || c->is_disturbed ||
        (c->verdict != VERDICT_SLOWER && c->mean_ratio_high > limit))
        c->verdict = VERDICT_INCONCLUSIVE;
}

/* Catches a shell glob that put run-10.csv before run-9.csv. The dates decide, and the numbers in
 * the names where the dates do not. */
static bool is_newest_last(const run_set *set) {
    const stored_run *last = &set->runs[set->count - 1];
    g_autofree char *last_key = g_utf8_collate_key_for_filename(last->path, -1);
    for (const stored_run *run = set->runs; run < last; run++) {
        g_autofree char *key = g_utf8_collate_key_for_filename(run->path, -1);
        bool is_misnamed = strcmp(run->path, last->path) < 0 && strcmp(key, last_key) > 0;
        if (run_is_older(last, run) || (is_misnamed && !run_is_older(run, last)))
            return false;
    }
    return true;
}

/* What the comparison of one problem needs to know of all. */
typedef struct {
    run_noise noise;
    bool was_overloaded;
    size_t timed, by_yardstick;
    double usual_deviation; /* the median of those of the changes by a yardstick */
} overview;

static time_change ratio_change(const run_set *set, guint i) {
    const result **series = series_at(set, i);
    return change_by_yardstick(series, set->count - 1, series[set->count - 1]);
}

/* The own times of all problems show the machine's noise, also of those that have a ratio. */
static overview survey(const run_set *set, const gate *g, double noise_pct) {
    guint count = set->series->len;
    g_autofree time_change *changes = g_new(time_change, count);
    g_autofree double *deviations = g_new(double, count);
    overview all = {0};
    size_t loaded = 0;
    for (guint i = 0; i < count; i++) {
        result sides[2];
        comparison c = compare_series(set, g, i, sides, &changes[i]);
        if (isnan(changes[i].change))
            continue;
        all.timed++;
        loaded += a_side_met_load(&c) ? 1 : 0;
        time_change by_ratio = ratio_change(set, i);
        if (!isnan(by_ratio.change))
            deviations[all.by_yardstick++] = by_ratio.own_noise;
    }
    /* The rule is that of a stored_run, for the two sides together. */
    all.was_overloaded = loaded > all.timed / 2;
    all.noise = estimate_noise(changes, count, log1p(noise_pct / 100));
    all.usual_deviation = quantile(deviations, all.by_yardstick, 0.5);
    return all;
}

static void add_notes(comparison_report *rep, const run_set *set, const overview *all,
                      double threshold) {
    for (int k = 0; k < set->count; k++) {
        const result *r = first_row(&set->runs[k]);
        g_autoptr(GString) library = g_string_new("");
        print_library(library, r);
        comparison_note(rep, "%s: %s (%s%s%s), %s", k < set->count - 1 ? "Base" : "New",
                        set->runs[k].path, r->date, *r->label ? ", " : "", r->label, library->str);
    }
    g_auto(GStrv) warnings = runs_warnings(set);
    for (char **warning = warnings; *warning; warning++)
        comparison_note(rep, "%s", *warning);
    if (all->by_yardstick > 0)
        comparison_note(
            rep,
            "%zu of %zu times are compared by their ratios to the yardstick. For a "
            "typical one, it takes a slowdown of %.1f%% to be called slower.",
            all->by_yardstick, all->timed,
            100 *
                expm1(yardstick_noise(all->usual_deviation, all->noise.deviates, threshold).least));
    if (all->by_yardstick < all->timed)
        comparison_note(
            rep,
            "By the runs' own times, it takes a slowdown of %.0f%% to be called slower. "
            "'qbench ab' tells smaller ones.",
            100 * expm1(all->noise.least + MAX(all->noise.drift, 0)));
}

exit_code compare_reports(char **paths, const compare_options *options, GError **error) {
    g_autoptr(run_set) set = runs_load(paths, false, error);
    if (!set || !output_is_current(paths[set->count - 1], error))
        return EXIT_BAD_INPUT;
    double limit = slowdown_limit(options->threshold_pct);
    g_autofree char *advice = yardstick_advice(set);
    const char *remedy =
        advice ? "use qbench ab, or make the runs with one --yardstick" : "use qbench ab";
    g_autoptr(gate) g =
        gate_new((gate_options){GATE_OF_TWO_SIDES, options->files.allow, limit, remedy});
    if (!options->keep_order && !is_newest_last(set))
        gate_undecided(g, UNDECIDED_UNORDERED);
    if (set->runs[set->count - 1].missing_rows > 0)
        gate_undecided(g, UNDECIDED_ROWS_DELETED);
    overview all = survey(set, g, options->noise_pct);
    comparison_report *rep =
        comparison_open(&options->files, g, NULL, (int)set->series->len, error);
    if (!rep)
        return EXIT_BAD_INPUT;
    double threshold = log1p(options->threshold_pct / 100.0);
    add_notes(rep, set, &all, threshold);
    if (advice && all.timed > 0)
        comparison_note(rep, "%s", advice);
    bool ok = true;
    for (guint i = 0; ok && i < set->series->len; i++) {
        result sides[2];
        time_change own, by_ratio = ratio_change(set, i);
        comparison c = compare_series(set, g, i, sides, &own);
        if (!isnan(own.change)) {
            if (isnan(by_ratio.change)) {
                judge_change(own, &all.noise, threshold, &c);
                follow_own_times(&c, all.was_overloaded);
            } else {
                run_noise noise =
                    yardstick_noise(by_ratio.own_noise, all.noise.deviates, threshold);
                judge_change(by_ratio, &noise, threshold, &c);
                follow_yardstick(&c, &sides[1]);
            }
            check_comparability(&c, limit);
        }
        ok = comparison_add(rep, &c, error);
    }
    exit_code code = comparison_close(rep, ok, error);
    return ok ? code : EXIT_BAD_INPUT;
}
