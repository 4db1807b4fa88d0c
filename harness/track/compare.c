/* Compares the statuses and times of stored runs. See docs/performance.md. */
#include "harness/track/track.h"

#include "harness/base/quantile.h"
#include "harness/report/output.h"
#include "harness/report/summary.h"
#include "harness/track/noise.h"
#include "harness/track/runs.h"

/* The interquartile range of a normal distribution, in standard deviations. */
#define QUARTILE_RANGE 1.349

/* Waiting for a CPU for this share of a time makes it 25% longer, which is the slowdown that the
 * gate must rule out. */
enum { MAX_WAIT_PCT = 20 };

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
    return base;
}

static bool were_timed_alike(const result *a, const result *b) {
    return g_ascii_strcasecmp(a->cpu, b->cpu) == 0 && g_ascii_strcasecmp(a->isa, b->isa) == 0 &&
           a->threads == b->threads &&
           !strstr(a->options, "--cold") == !strstr(b->options, "--cold");
}

/* Compares the statuses of problem `i`, and sets its change of time. The comparison points into
 * `sides`. */
static comparison compare_series(const run_set *set, const gate *g, guint i, result sides[2],
                                 time_change *change) {
    const result **series = set->series->pdata[i];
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

static bool had_to_wait(const comparison *c) {
    return fmax(c->base->figures.wait_pct, c->new->figures.wait_pct) > MAX_WAIT_PCT;
}

/* One run cannot tell a library that stalls from a machine that stalled. So a mean time that has
 * grown makes the verdict inconclusive, but never `slower`. Times that are not comparable make it
 * inconclusive too. */
static void check_comparability(comparison *c, double limit, bool was_overloaded) {
    c->mean_ratio = c->new->figures.mean_us / c->base->figures.mean_us;
    c->mean_ratio_high = c->mean_ratio * c->ratio_high / c->ratio;
    c->is_disturbed = was_overloaded || had_to_wait(c);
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

static void add_notes(comparison_report *rep, const run_set *set, const run_noise *noise) {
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
    if (noise->least > 0)
        comparison_note(rep,
                        "Between these runs, it takes a slowdown of %.0f%% to be called slower. "
                        "'qbench ab' tells smaller ones.",
                        100 * expm1(noise->least + MAX(noise->drift, 0)));
}

exit_code compare_reports(char **paths, const compare_options *options, GError **error) {
    g_autoptr(run_set) set = runs_load(paths, false, error);
    if (!set || !output_is_current(paths[set->count - 1], error))
        return EXIT_BAD_INPUT;
    double limit = slowdown_limit(options->threshold_pct);
    g_autoptr(gate) g =
        gate_new((gate_options){GATE_OF_TWO_SIDES, options->files.allow, limit,
                                "use qbench ab, or lower --noise on a quiet machine"});
    if (!options->keep_order && !is_newest_last(set))
        gate_undecided(g, UNDECIDED_UNORDERED);
    if (set->runs[set->count - 1].missing_rows > 0)
        gate_undecided(g, UNDECIDED_ROWS_DELETED);
    guint count = set->series->len;
    g_autofree time_change *changes = g_new(time_change, count);
    result sides[2];
    guint timed = 0, waited = 0;
    for (guint i = 0; i < count; i++) {
        comparison c = compare_series(set, g, i, sides, &changes[i]);
        if (!isnan(changes[i].change)) {
            timed++;
            waited += had_to_wait(&c) ? 1 : 0;
        }
    }
    /* If most problems waited for a CPU, all count as disturbed: on an overloaded machine, even a
     * problem that ran between two waits can take several times too long. */
    bool was_overloaded = waited > timed / 2;
    run_noise noise = estimate_noise(changes, count, log1p(options->noise_pct / 100.0));

    comparison_report *rep = comparison_open(&options->files, g, NULL, (int)count, error);
    if (!rep)
        return EXIT_BAD_INPUT;
    add_notes(rep, set, &noise);
    bool ok = true;
    for (guint i = 0; ok && i < count; i++) {
        comparison c = compare_series(set, g, i, sides, &changes[i]);
        if (!isnan(changes[i].change)) {
            judge_change(changes[i], &noise, log1p(options->threshold_pct / 100.0), &c);
            check_comparability(&c, limit, was_overloaded);
        }
        ok = comparison_add(rep, &c, error);
    }
    exit_code code = comparison_close(rep, ok, error);
    return ok ? code : EXIT_BAD_INPUT;
}
