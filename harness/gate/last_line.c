/* Words the gate's verdict as the last line that a command prints. */
#include "harness/gate/state.h"

/* Appends "COUNT NAME" to a list that began at offset `start`, unless the count is 0. The first
 * item follows `opening`, and the others a comma. */
static void print_count(GString *out, size_t start, const char *opening, int64_t count,
                        const char *name) {
    if (count > 0)
        g_string_append_printf(out, "%s%ld %s", out->len > start ? ", " : opening, (long)count,
                               name);
}

static void print_target(const gate *g, GString *out) {
    g_string_append(out, g->new->str);
    if (g->options.kind == GATE_OF_TWO_SIDES && g->base->len > 0)
        g_string_append_printf(out, " against %s", g->base->str);
    g_string_append_printf(out, " (%s; %s thread%s)", g->isas->str, g->threads->str,
                           strcmp(g->threads->str, "1") == 0 ? "" : "s");
}

static void print_coverage(const gate *g, GString *out) {
    if (g->coverage.shares)
        g_string_append_printf(out, ", over %g%% of the logged time", coverage_pct(&g->coverage));
}

static void print_run(const gate *g, GString *out) {
    int64_t ran = 0, unchecked = g->statuses[STATUS_TIMED];
    for (status s = 0; s < STATUS_COUNT; s++)
        ran += status_is_skip(s) ? 0 : g->statuses[s];
    g_string_append_printf(out, "%ld result%s %s on ", (long)ran, plural(ran),
                           unchecked  ? "timed, but not checked,"
                           : g->timed ? "checked and timed"
                                      : "checked");
    print_target(g, out);
    size_t start = out->len;
    for (status s = 0; s < STATUS_TIMED; s++)
        print_count(out, start, ": ", status_is_skip(s) ? 0 : g->statuses[s], status_names[s]);
    print_count(out, start, ": ", g->verdicts[VERDICT_VANISHED], "vanished");
    print_coverage(g, out);
}

static void print_total(const counted_total *counted, bool names_target, GString *out) {
    const total_time *t = &counted->total;
    double sign = t->ratio < 1 ? -100 : 100, low = sign * (t->low - 1), high = sign * (t->high - 1);
    if (isnan(t->ratio))
        g_string_append(out, "no total time");
    else
        g_string_append_printf(out, "%.1f%% %s", sign * (t->ratio - 1),
                               sign < 0 ? "faster" : "slower");
    if (!isnan(low))
        g_string_append_printf(out, " (%.1f to %.1f)", fmin(low, high), fmax(low, high));
    /* The mean is noisier than the typical call, so a small excess is not worth a mention. */
    if (t->verdict == VERDICT_SLOWER && t->mean_ratio > 1.03 * t->high)
        g_string_append_printf(out, " but %.1f%% slower in the mean", 100 * (t->mean_ratio - 1));
    if (names_target)
        g_string_append_printf(out, " at %s on %d thread%s", counted->isa, counted->threads,
                               plural(counted->threads));
}

/* The answer about the program as a whole. */
static void print_totals(const gate *g, bool is_checked, GString *out) {
    int64_t wrong =
        g->effects[EFFECT_FAILS] + g->verdicts[VERDICT_STILL_WRONG] + g->verdicts[VERDICT_FIXED];
    if (is_checked && wrong == 0)
        g_string_append_printf(out, "right on both%s; ",
                               g->statuses[STATUS_KNOWN] ? ", apart from known issues" : "");
    for (guint i = 0; i < g->totals->len; i++)
        print_total(&g_array_index(g->totals, counted_total, i), g->totals->len > 1,
                    g_string_append(out, i > 0 ? ", " : ""));
    print_coverage(g, out);
    g_string_append(out, g->coverage.shares ? ". " : ", over all calls. ");
}

static void print_two_sides(const gate *g, GString *out) {
    int64_t compared = count_compared(g), right = g->verdicts[VERDICT_UNTIMED];
    bool is_checked = g->statuses[STATUS_TIMED] == 0;
    if (g->totals->len > 0)
        print_totals(g, is_checked, out);
    bool is_all_right = is_checked && right == compared && right > 0;
    if (is_all_right)
        g_string_append_printf(out, "both sides are right%s on %ld problem%s, ",
                               g->statuses[STATUS_KNOWN] ? ", apart from known issues," : "",
                               (long)right, plural(right));
    else
        g_string_append_printf(out, "%ld problem%s %s, ", (long)compared, plural(compared),
                               !is_checked ? "timed, but not checked"
                               : g->timed  ? "checked and timed"
                                           : "checked");
    print_target(g, out);
    size_t start = out->len;
    for (verdict v = 0; v < VERDICT_ADDED && !is_all_right; v++)
        print_count(out, start, ": ", g->verdicts[v],
                    v == VERDICT_UNTIMED && is_checked ? "right on both sides" : verdict_names[v]);
    print_count(out, out->len, "; ", g->statuses[STATUS_KNOWN], "with known issues");
    if (g->totals->len == 0)
        print_coverage(g, out);
}

static void print_left_out(const gate *g, GString *out) {
    size_t start = out->len;
    for (status s = STATUS_UNSUPPORTED; s <= STATUS_INVALID; s++)
        print_count(out, start, ". Left out: ", g->statuses[s], status_names[s]);
    if (g->options.kind == GATE_OF_TWO_SIDES)
        print_count(out, start, ". Left out: ", g->verdicts[VERDICT_ADDED], "that the base lacks");
    coverage_print_left_out(&g->coverage, out);
    if (g->special_changes > 0)
        g_string_append_printf(out, ". Special values give other results in %ld",
                               (long)g->special_changes);
    if (*g->options.allow)
        g_string_append_printf(out, ". Allowed: %s", g->options.allow);
    if (g->options.kind == GATE_ON_A_BASELINE)
        g_string_append_printf(out, ". Accepted from the baseline%s: %ld",
                               *g->options.allow ? ", or allowed" : "",
                               (long)g->effects[EFFECT_ALLOWED]);
}

static void print_undecided(const gate *g, GString *out) {
    g_autoptr(GString) idle = idle_drivers(g);
    for (undecided_reason d = 0; d < UNDECIDED_COUNT; d++) {
        const undecided_text *text = &undecided_texts[d];
        const char *remedy = d == UNDECIDED_SLOWDOWN ? g->options.slowdown_remedy : text->remedy;
        if (d == UNDECIDED_IDLE_DRIVER ? idle->len == 0
            : d == UNDECIDED_COVERAGE  ? !lacks_coverage(g)
                                       : g->undecided[d] == 0)
            continue;
        if (*text->what == ' ')
            g_string_append_printf(out, "%ld problem%s", (long)g->undecided[d],
                                   plural(g->undecided[d]));
        g_string_append(out, text->what);
        if (d == UNDECIDED_SLOWDOWN)
            g_string_append_printf(out, " %.3g%% or more", 100 * (g->options.limit - 1));
        if (d == UNDECIDED_IDLE_DRIVER)
            g_string_append_printf(out, " %s", idle->str);
        g_string_append_printf(out, "; %s", remedy ? remedy : "");
        if (*text->allowed_by)
            g_string_append_printf(out, "%sgive --allow=%s", remedy ? ", or " : "",
                                   text->allowed_by);
        g_string_append(out, ". ");
    }
    g_string_append(out, "Shown: ");
}

static void print_advice(const gate *g, GString *out) {
    if (g->defects->len > 0)
        g_string_append_printf(out, " To accept the known defects, give --allow=%s.",
                               g->defects->str);
    else if (g->is_unseen_release && g->options.kind == GATE_OF_A_RUN)
        g_string_append(out,
                        " To accept what this build gets wrong, give its report as --baseline.");
}

void gate_print(const gate *g, bool complete, GString *out) {
    static const char *const words[] = {[EXIT_HOLDS] = "OK",
                                        [EXIT_WRONG] = "FAILED",
                                        [EXIT_NOTHING_RAN] = "NOTHING RAN",
                                        [EXIT_SLOWER] = "SLOWER",
                                        [EXIT_UNDECIDED] = "UNDECIDED"};
    exit_code code = gate_code(g);
    bool has_sides = g->options.kind == GATE_OF_TWO_SIDES;
    g_string_append_printf(out, "%s: ",
                           !complete                               ? "INCOMPLETE"
                           : has_sides && code == EXIT_NOTHING_RAN ? "NOTHING COMPARED"
                                                                   : words[code]);
    if (complete && code == EXIT_WRONG)
        g_string_append_printf(out, "%ld fail%s the gate. Shown: ", (long)g->effects[EFFECT_FAILS],
                               g->effects[EFFECT_FAILS] == 1 ? "s" : "");
    bool is_only_some = code == EXIT_SLOWER && g->totals->len > 0 && !g->is_total_slower;
    if (complete && is_only_some)
        g_string_append_printf(
            out, "%ld problem%s slower; to gate on the total, give --gate=total. Shown: ",
            (long)g->effects[EFFECT_SLOWER], g->effects[EFFECT_SLOWER] == 1 ? " is" : "s are");
    if (complete && code == EXIT_UNDECIDED)
        print_undecided(g, out);
    if (g->new->len == 0)
        g_string_append(
            out, complete ? "no problem is selected; see the files, --driver, --match and --shard"
                          : "no result");
    else
        (has_sides ? print_two_sides : print_run)(g, out);
    print_left_out(g, out);
    g_string_append_c(out, '.');
    if (code == EXIT_WRONG)
        print_advice(g, out);
}
