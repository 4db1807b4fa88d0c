/* Reports the times of many runs, and the runs at which a time stepped to a new level. */
#include "harness/track/track.h"

#include "harness/report/summary.h"
#include "harness/track/steps.h"
#include "harness/track/timeline.h"
#include "harness/track/yardstick.h"

enum { STEPS_SHOWN = 50 };

/* clang-format off */
const char *const history_columns[] = {
    "id", "name", "problem", "isa", "threads", "impl", "run", "file", "date", "label", "library",
    "time_us", "level_us", "step_pct", "series", "basis", "library_hash", "load_pct", "row", NULL};
/* clang-format on */

static void write_point(table *t, const run_set *set, const timeline *line, guint series, int run) {
    static const char *const basis_names[] = {"", "disturbed", "time", "yardstick"};
    const result *r = series_at(set, series)[run];
    const point *p = points_of(line, series) + run;
    table_text(t, r->id);
    table_text(t, r->name);
    table_text(t, r->problem);
    table_text(t, r->isa);
    table_number(t, r->threads);
    table_text(t, r->impl);
    table_number(t, run + 1);
    table_text(t, set->runs[run].path);
    table_text(t, r->date);
    table_text(t, r->label);
    table_text(t, r->library);
    table_number(t, p->time_us);
    table_number(t, p->level_us);
    table_number(t, p->step_size != 0 ? 100 * expm1(p->step_size) : NAN);
    table_number(t, series + 1);
    table_text(t, basis_names[p->basis]);
    table_text(t, r->library_hash);
    table_number(t, r->figures.load_pct);
}

/* What the summary says of a history. */
typedef struct {
    int rows, disturbed; /* rows that have a time, and those of them that were left out */
    int timed, judged;   /* problems with a time, and those judged in one of the new runs */
    int slower, unlike;  /* new steps between runs that were timed alike, and between others */
} tally;

static tally count_up(const run_set *set, const timeline *line, int new_runs) {
    tally n = {0};
    for (guint i = 0; i < set->series->len; i++) {
        const point *points = points_of(line, i);
        int earlier_rows = n.rows;
        bool is_judged = false;
        for (int k = 0; k < set->count; k++) {
            n.rows += points[k].basis != BASIS_NONE;
            n.disturbed += points[k].basis == BASIS_DISTURBED;
            is_judged |= points[k].is_judged && k >= set->count - new_runs;
        }
        n.timed += n.rows > earlier_rows;
        n.judged += is_judged;
    }
    for (guint i = 0; i < line->steps->len; i++) {
        const step *s = &g_array_index(line->steps, step, i);
        bool is_alike = were_timed_alike(series_at(set, s->series)[s->previous],
                                         series_at(set, s->series)[s->run]);
        n.slower += s->is_new && is_alike;
        n.unlike += s->is_new && !is_alike;
    }
    return n;
}

static int new_and_large_first(gconstpointer a, gconstpointer b) {
    const step *x = a, *y = b;
    double excess = fabs(step_size(y)) - fabs(step_size(x));
    return x->is_new != y->is_new ? y->is_new - x->is_new : (excess > 0) - (excess < 0);
}

static void print_causes(GString *out, const result *a, const result *b) {
    if (!g_str_equal(a->backend, b->backend) || !g_str_equal(a->library, b->library))
        g_string_append_printf(out, "library %s %s -> %s %s", a->backend, a->library, b->backend,
                               b->library);
    else if (!*a->library_hash || !*b->library_hash)
        g_string_append_printf(out, "the same version, %s %s", b->backend, b->library);
    else if (!g_str_equal(a->library_hash, b->library_hash))
        g_string_append_printf(out, "library %s %s, hash %s -> %s", b->backend, b->library,
                               a->library_hash, b->library_hash);
    else
        g_string_append_printf(out, "the same library, %s %s", b->backend, b->library);
    if (*a->runtime && *b->runtime && !g_str_equal(a->runtime, b->runtime))
        g_string_append_printf(out, "; runtime %s -> %s", a->runtime, b->runtime);
    if (!g_str_equal(a->impl, b->impl))
        g_string_append_printf(out, "; impl %s -> %s", a->impl, b->impl);
    if (!were_timed_alike(a, b))
        g_string_append(out, "; timed with another CPU, ISA, thread count or --cold");
}

static void print_step(GString *out, const run_set *set, const step *s) {
    const result *r = series_at(set, s->series)[s->run];
    g_string_append_printf(out, "%s%s%s (%s, threads: %d)\n", r->name, *r->name ? ": " : "",
                           r->problem, r->isa, r->threads);
    g_string_append_printf(out, "    %s%s by %.1f%%, %s -> %s, at run %d: %s, label '%s', %s\n",
                           s->is_new ? "new: " : "", step_size(s) > 0 ? "slower" : "faster",
                           100 * fabs(expm1(step_size(s))), format_time(s->before_us).text,
                           format_time(s->after_us).text, s->run + 1, set->runs[s->run].path,
                           r->label, r->date);
    g_string_append_printf(out, "    since run %d: ", s->previous + 1);
    print_causes(out, series_at(set, s->series)[s->previous], r);
    g_string_append_c(out, '\n');
}

static void add_note(table *t, GString *out, const char *note) {
    table_note(t, note);
    g_string_append_printf(out, "%s\n", note);
}

static void describe(const run_set *set, GArray *steps, tally n, table *t, GString *out) {
    g_array_sort(steps, new_and_large_first);
    for (guint i = 0; i < MIN(steps->len, STEPS_SHOWN); i++)
        print_step(out, set, &g_array_index(steps, step, i));
    if (steps->len > STEPS_SHOWN)
        g_string_append_printf(out, "These are the first %d; --csv writes all.\n", STEPS_SHOWN);
    if (set->count < 2 * MIN_RUNS_PER_LEVEL)
        g_string_append_printf(out, "A step needs at least %d runs to show.\n",
                               2 * MIN_RUNS_PER_LEVEL);
    g_auto(GStrv) warnings = runs_warnings(set);
    for (char **warning = warnings; *warning; warning++)
        add_note(t, out, *warning);
    g_autofree char *advice = yardstick_advice(set);
    g_autofree char *left_out = g_strdup_printf(
        "Left out, since other work disturbed them: %d of %d times.", n.disturbed, n.rows);
    if (n.disturbed > 0)
        add_note(t, out, left_out);
    if (advice && n.rows > 0)
        add_note(t, out, advice);
}

static exit_code print_verdict(GString *out, tally n) {
    if (n.slower > 0) {
        g_string_append_printf(out, "SLOWER: %d new step%s to slower", n.slower, plural(n.slower));
        return EXIT_SLOWER;
    }
    if (n.timed == 0) {
        g_string_append(out, "NOTHING RAN: no report has a time");
        return EXIT_NOTHING_RAN;
    }
    if (n.unlike > 0)
        g_string_append_printf(out,
                               "UNDECIDED: %d new step%s to slower came with another CPU, ISA, "
                               "thread count or --cold; make the runs alike",
                               n.unlike, plural(n.unlike));
    else if (n.judged == 0)
        g_string_append_printf(out,
                               "UNDECIDED: no new time could be judged; that takes %d runs, the "
                               "newest among them, that are undisturbed or share a --yardstick",
                               2 * MIN_RUNS_PER_LEVEL);
    else
        g_string_append_printf(out, "OK: no new step to slower in the %d problem%s judged",
                               n.judged, plural(n.judged));
    return n.unlike > 0 || n.judged == 0 ? EXIT_UNDECIDED : EXIT_HOLDS;
}

exit_code write_history(const run_set *set, history_rule rule, table *t, GString *text,
                        GString *last_line, GError **error) {
    double least_ratio = 1 + rule.threshold_pct / 100;
    g_autoptr(timeline) line = timeline_new(set, set->count, least_ratio);
    if (rule.new_runs > 0)
        mark_new_steps(line, set, rule.new_runs, least_ratio);
    tally n = count_up(set, line, rule.new_runs);
    int row = 0;
    for (guint i = 0; i < set->series->len; i++)
        for (int k = 0; k < set->count; k++) {
            if (points_of(line, i)[k].basis == BASIS_NONE)
                continue;
            write_point(t, set, line, i, k);
            table_place(t, ++row, n.rows);
            if (!table_end_row(t, error))
                return EXIT_BAD_INPUT;
        }
    describe(set, line->steps, n, t, text);
    exit_code code = n.timed > 0 ? EXIT_HOLDS : EXIT_NOTHING_RAN;
    if (rule.new_runs > 0) {
        code = print_verdict(last_line, n);
        g_string_append(last_line, ". Shown: ");
    }
    int steps = (int)line->steps->len;
    g_string_append_printf(last_line, "%d step%s in %d timed problem%s over %d run%s", steps,
                           plural(steps), n.timed, plural(n.timed), set->count, plural(set->count));
    if (rule.new_runs > 0)
        table_verdict(t, code, g_string_append_c(last_line, '.')->str);
    return code;
}
