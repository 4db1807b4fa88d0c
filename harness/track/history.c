/* Reports the times of many runs, and the runs at which a time stepped to a new level. */
#include "harness/track/track.h"

#include "harness/report/summary.h"
#include "harness/track/steps.h"

enum { STEPS_SHOWN = 50 };

const char *const history_columns[] = {
    "id",    "name",    "problem", "isa",      "threads",  "impl",   "run", "file", "date",
    "label", "library", "time_us", "level_us", "step_pct", "series", "row", NULL};

typedef struct {
    const result *result;
    int run;
    double before_us, after_us;
} step;

static series series_of(const result *const *results, int runs) {
    double *times = g_new(double, (size_t)runs);
    series s = {0, times, g_new(double, (size_t)runs)};
    for (int k = 0; k < runs; k++)
        if (!isnan(time_of(results[k])))
            times[s.count++] = time_of(results[k]);
    return s;
}

static void write_point(table *t, const run_set *set, step s) {
    const result *r = s.result;
    table_text(t, r->id);
    table_text(t, r->name);
    table_text(t, r->problem);
    table_text(t, r->isa);
    table_number(t, r->threads);
    table_text(t, r->impl);
    table_number(t, s.run + 1);
    table_text(t, set->runs[s.run].path);
    table_text(t, r->date);
    table_text(t, r->label);
    table_text(t, r->library);
    table_number(t, r->figures.time_us);
    table_number(t, s.after_us);
    table_number(t, s.after_us == s.before_us ? NAN : 100 * (s.after_us / s.before_us - 1));
}

static int largest_first(gconstpointer a, gconstpointer b) {
    const step *x = a, *y = b;
    double excess = fabs(log(y->after_us / y->before_us)) - fabs(log(x->after_us / x->before_us));
    return (excess > 0) - (excess < 0);
}

static void describe(const run_set *set, GArray *steps, int timed, GString *out) {
    g_array_sort(steps, largest_first);
    for (guint i = 0; i < MIN(steps->len, STEPS_SHOWN); i++) {
        const step *s = &g_array_index(steps, step, i);
        const result *r = s->result;
        g_string_append_printf(out, "%s%s%s (%s, threads: %d)\n", r->name, *r->name ? ": " : "",
                               r->problem, r->isa, r->threads);
        g_string_append_printf(out, "    %s by %.1f%%, %s -> %s, at run %d: %s, label '%s', %s\n",
                               s->after_us > s->before_us ? "slower" : "faster",
                               100 * fabs(s->after_us / s->before_us - 1),
                               format_time(s->before_us).text, format_time(s->after_us).text,
                               s->run + 1, set->runs[s->run].path, r->label, r->date);
    }
    if (steps->len > STEPS_SHOWN)
        g_string_append_printf(out, "These are the %d largest; --csv writes all.\n", STEPS_SHOWN);
    if (set->count < 2 * MIN_RUNS_PER_LEVEL)
        g_string_append_printf(out, "A step needs at least %d runs to show.\n",
                               2 * MIN_RUNS_PER_LEVEL);
    g_string_append_printf(out, "%u step%s in %d timed problem%s over %d run%s\n", steps->len,
                           steps->len == 1 ? "" : "s", timed, timed == 1 ? "" : "s", set->count,
                           set->count == 1 ? "" : "s");
}

int write_history(const run_set *set, double threshold_pct, table *t, GString *text,
                  GError **error) {
    guint count = set->series->len;
    series *all = g_new(series, count);
    int timed = 0, row = 0, rows = 0;
    for (guint i = 0; i < count; i++) {
        all[i] = series_of(set->series->pdata[i], set->count);
        timed += all[i].count > 0;
        rows += (int)all[i].count;
    }
    find_steps(all, count, 1 + threshold_pct / 100);

    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(step));
    bool ok = true;
    for (guint i = 0; i < count; i++) {
        const result **results = set->series->pdata[i];
        for (int k = 0, at = 0; ok && k < set->count; k++) {
            if (isnan(time_of(results[k])))
                continue;
            step s = {results[k], k, all[i].levels[at ? at - 1 : 0], all[i].levels[at]};
            at++;
            if (s.after_us != s.before_us)
                g_array_append_val(steps, s);
            write_point(t, set, s);
            table_number(t, i + 1);
            table_place(t, ++row, rows);
            ok = table_end_row(t, error);
        }
        g_free((double *)all[i].times);
        g_free(all[i].levels);
    }
    g_free(all);
    g_auto(GStrv) warnings = runs_warnings(set);
    for (char **warning = warnings; *warning; warning++) {
        table_note(t, *warning);
        g_string_append_printf(text, "%s\n", *warning);
    }
    describe(set, steps, timed, text);
    return ok ? timed : -1;
}
