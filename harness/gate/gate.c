/* Decides the effect of each row on the gate, and the exit code of all of them. */
#include "harness/base/release.h"
#include "harness/gate/state.h"

const undecided_text undecided_texts[UNDECIDED_COUNT] = {
    [UNDECIDED_UNORDERED] = {"", "the last report is not the newest",
                             "name the new run last, or give --keep-order"},
    [UNDECIDED_ROWS_DELETED] = {"inconclusive", "rows of the new report were deleted",
                                "give the whole report"},
    [UNDECIDED_UNCHECKED] = {"inconclusive", " that the baseline checked went unchecked",
                             "run without --mode=perf"},
    [UNDECIDED_UNTIMED] = {"inconclusive", " had a time on one side only",
                           "make both runs in one --mode"},
    [UNDECIDED_BASE_FAILED] = {"inconclusive",
                               " could not be timed, as the base failed in the timing"},
    [UNDECIDED_UNLIKE] = {"inconclusive",
                          " had their times taken with another CPU, ISA, thread count or --cold",
                          "make both runs alike"},
    [UNDECIDED_DISTURBED] = {"inconclusive", " had too little CPU time while being timed",
                             "use qbench ab, a --yardstick, or a quieter machine"},
    [UNDECIDED_SLOWDOWN] = {"inconclusive", " may be slower by"},
    [UNDECIDED_TOTAL] = {"inconclusive", "the total may be slower", "raise --budget"},
    [UNDECIDED_COVERAGE] = {"unsupported", "less than 90% of the logged time is covered"},
    [UNDECIDED_UNJUDGED] = {"inconclusive", " had no input with a promised result",
                            "widen --from and --to"},
    [UNDECIDED_LOGGED_CALL] = {"unsupported", " of the logged program did not run"},
    [UNDECIDED_IDLE_DRIVER] = {"unsupported", "no problem ran of"}};

gate *gate_new(gate_options options) {
    gate *g = g_new0(gate, 1);
    g->options = options;
    g->base = g_string_new("");
    g->new = g_string_new("");
    g->isas = g_string_new("");
    g->threads = g_string_new("");
    g->drivers = g_string_new("");
    g->drivers_that_ran = g_string_new("");
    g->later_drivers = g_string_new("");
    g->defects = g_string_new("");
    g->totals = g_array_new(false, false, sizeof(counted_total));
    return g;
}

void gate_free(gate *g) {
    g_string_free(g->base, true);
    g_string_free(g->new, true);
    g_string_free(g->isas, true);
    g_string_free(g->threads, true);
    g_string_free(g->drivers, true);
    g_string_free(g->drivers_that_ran, true);
    g_string_free(g->later_drivers, true);
    g_string_free(g->defects, true);
    g_array_unref(g->totals);
    coverage_clear(&g->coverage);
    g_free(g);
}

static bool allows(const gate *g, const char *word) { return has_word(g->options.allow, word); }

static bool allows_each(const gate *g, const char *ids) {
    g_auto(GStrv) each = split(ids, ",");
    for (char **id = each; *id; id++)
        if (!allows(g, *id))
            return false;
    return *each;
}

static bool was_checked(const result *r) {
    return !status_is_skip(r->status) && r->status != STATUS_TIMED;
}

/* Decides whether a row with a known defect on ordinary data is `known` or a failure. */
static void settle_status(const gate *g, const result *base, result *r) {
    if (!is_wrong_on_ordinary_data(r) || (status_is_wrong(r->status) && !*r->known_ordinary))
        return;
    /* If the base got this problem right, only --allow with the issue's own id accepts the
     * defect. */
    bool is_new = base && was_checked(base) && !is_wrong_on_ordinary_data(base) &&
                  (*r->known_ordinary || base->status != STATUS_KNOWN);
    if (allows_each(g, r->known_ordinary) || (!is_new && (r->provokes || allows(g, "known"))))
        r->status = STATUS_KNOWN;
    else if (is_new && r->status == STATUS_KNOWN)
        r->status = STATUS_FAIL;
}

comparison gate_compare(const gate *g, result *base, result *new) {
    if (base)
        settle_status(g, NULL, base);
    if (new)
        settle_status(g, base, new);
    return compare_results(base, new);
}

effect gate_undecided(gate *g, undecided_reason d) {
    if (allows(g, undecided_texts[d].allowed_by))
        return EFFECT_ALLOWED;
    g->undecided[d]++;
    return EFFECT_UNDECIDED;
}

/* Whether oneDNN declined a problem that its set requires from some release on. */
static bool is_dated_refusal(const result *r) {
    return r->status == STATUS_UNSUPPORTED && *r->required_since &&
           strcmp(r->backend, "onednn") == 0;
}

static bool is_required(const result *r) {
    return is_dated_refusal(r) && release_of(r->library) >= release_of(r->required_since);
}

static effect judge_skipped(gate *g, const comparison *c) {
    bool is_accepted = g->options.kind == GATE_ON_A_BASELINE && c->base;
    if (is_required(c->new))
        return is_accepted || allows(g, "unsupported") ? EFFECT_ALLOWED : EFFECT_FAILS;
    return c->new->calls > 0 ? gate_undecided(g, UNDECIDED_LOGGED_CALL) : EFFECT_HOLDS;
}

/* A row with a known crash has no time, and that is not held against it. */
static bool lacks_time(const result *r) {
    return isnan(r->figures.time_us) && r->status != STATUS_KNOWN;
}

static effect judge_times(gate *g, const comparison *c) {
    if (c->verdict == VERDICT_UNTIMED) {
        bool has_time = !isnan(c->base->figures.time_us) || !isnan(c->new->figures.time_us);
        return has_time && !status_is_wrong(c->base->status) &&
                       (lacks_time(c->base) || lacks_time(c->new))
                   ? gate_undecided(g, UNDECIDED_UNTIMED)
                   : EFFECT_HOLDS;
    }
    if (g->options.gates_total)
        return EFFECT_HOLDS;
    if (c->conditions_differ || c->is_disturbed)
        return gate_undecided(g, c->conditions_differ ? UNDECIDED_UNLIKE : UNDECIDED_DISTURBED);
    if (c->verdict == VERDICT_SLOWER)
        return EFFECT_SLOWER;
    return rules_out(c, g->options.limit) ? EFFECT_HOLDS : gate_undecided(g, UNDECIDED_SLOWDOWN);
}

static effect effect_of(gate *g, const comparison *c) {
    if (c->verdict == VERDICT_STILL_WRONG &&
        (allows(g, "still-wrong") ||
         (g->options.kind == GATE_ON_A_BASELINE && is_wrong_in_the_same_way(c->base, c->new))))
        return EFFECT_ALLOWED;
    if (verdict_fails(c->verdict))
        return EFFECT_FAILS;
    if (status_is_skip(c->new->status))
        return judge_skipped(g, c);
    effect found = *c->new->known_ordinary && !c->new->provokes ? EFFECT_ALLOWED : EFFECT_HOLDS;
    if (c->base && was_checked(c->base) && !was_checked(c->new))
        found = gate_undecided(g, UNDECIDED_UNCHECKED);
    if (c->base_failed_timing)
        return gate_undecided(g, UNDECIDED_BASE_FAILED);
    effect of_times = g->options.kind == GATE_OF_TWO_SIDES && c->verdict <= VERDICT_UNTIMED
                          ? judge_times(g, c)
                          : EFFECT_HOLDS;
    return MAX(found, of_times);
}

static void explain_failure(gate *g, const comparison *c, GString *cause) {
    const result *r = c->new;
    if (!r) {
        g_string_append(cause, "vanished: only the baseline has it");
    } else if (c->verdict == VERDICT_LOST_SUPPORT) {
        g_string_append_printf(cause, "%s: lost support: the base ran it", r->driver);
    } else if (status_is_skip(r->status)) {
        g_string_append_printf(cause, "%s: declined, though oneDNN runs it since %s", r->driver,
                               r->required_since);
    } else {
        print_cause(cause, r);
        add_words(g->defects, r->known_ordinary);
        if (*r->known_ordinary)
            g_string_append_printf(cause, "; --allow=%s accepts it", r->known_ordinary);
        if (g->options.kind == GATE_ON_A_BASELINE && c->base)
            g_string_append(cause, c->verdict == VERDICT_BROKEN
                                       ? " (broken since the baseline)"
                                       : " (wrong in another way than in the baseline)");
    }
}

static void note_side(GString *side, const result *r) {
    if (r && side->len == 0)
        g_string_printf(side, "%s %s", r->backend, r->library);
}

/* A total leaves out the problems that were not timed, such as those that a side got wrong. */
static bool is_covered(const gate *g, const comparison *c) {
    if (g->options.kind != GATE_OF_TWO_SIDES)
        return !status_is_skip(c->new->status);
    return g->totals->len > 0 ? c->verdict < VERDICT_UNTIMED
                              : c->verdict <= VERDICT_STILL_WRONG || c->verdict == VERDICT_FIXED;
}

effect gate_add(gate *g, const comparison *c, GString *cause) {
    const result *r = c->new;
    effect found = effect_of(g, c);
    g->effects[found]++;
    g->verdicts[c->verdict]++;
    g_autofree char *special = special_changes(c);
    g->special_changes += *special != '\0';
    g_string_truncate(cause, 0);
    if (found == EFFECT_FAILS)
        explain_failure(g, c, cause);
    note_side(g->base, c->base);
    note_side(g->new, r);
    if (!r)
        return found;
    g->statuses[r->status]++;
    coverage_add(&g->coverage, r, is_covered(g, c));
    g->timed += !isnan(g->options.kind == GATE_OF_TWO_SIDES ? c->ratio : r->figures.time_us);
    g->is_unseen_release |= *r->judged_as != '\0';
    char threads[16];
    snprintf(threads, sizeof threads, "%d", r->threads);
    add_word(g->threads, threads);
    add_word(g->isas, r->isa);
    /* The driver is read from the problem, since a user may have deleted the `driver` column. */
    g_autofree char *driver_name = g_strndup(r->problem, strcspn(r->problem, " "));
    add_word(g->drivers, driver_name);
    if (!status_is_skip(r->status))
        add_word(g->drivers_that_ran, driver_name);
    if (is_dated_refusal(r) && !is_required(r))
        add_word(g->later_drivers, driver_name);
    return found;
}

/* A slower total fails under either gate, since some problem must then be slower too. */
effect gate_add_total(gate *g, const total_time *total, const result *example) {
    counted_total counted = {*total, g_intern_string(example->isa), example->threads};
    g_array_append_val(g->totals, counted);
    g->is_total_slower |= total->verdict == VERDICT_SLOWER;
    if (total->verdict == VERDICT_SLOWER)
        return EFFECT_SLOWER;
    return total->holds || !g->options.gates_total ? EFFECT_HOLDS
                                                   : gate_undecided(g, UNDECIDED_TOTAL);
}

bool lacks_coverage(const gate *g) {
    return coverage_pct(&g->coverage) + g->options.other_shards_pct < MIN_COVERAGE_PCT &&
           !allows(g, "unsupported");
}

GString *idle_drivers(const gate *g) {
    GString *idle = g_string_new("");
    bool is_explained = allows(g, "unsupported") || g->undecided[UNDECIDED_UNJUDGED] > 0;
    g_auto(GStrv) all = split(is_explained ? "" : g->drivers->str, ",");
    for (char **name = all; *name; name++)
        if (!has_word(g->drivers_that_ran->str, *name) && !has_word(g->later_drivers->str, *name))
            add_word(idle, *name);
    return idle;
}

int64_t count_compared(const gate *g) {
    int64_t count = 0;
    for (verdict v = 0; v < VERDICT_ADDED; v++)
        count += g->verdicts[v];
    return count;
}

exit_code gate_code(const gate *g) {
    if (g->effects[EFFECT_FAILS] > 0)
        return EXIT_WRONG;
    if (g->effects[EFFECT_SLOWER] > 0 || g->is_total_slower)
        return EXIT_SLOWER;
    bool any_ran =
        g->options.kind == GATE_OF_TWO_SIDES ? count_compared(g) > 0 : g->drivers_that_ran->len > 0;
    if (!any_ran && g->undecided[UNDECIDED_UNJUDGED] == 0)
        return EXIT_NOTHING_RAN;
    int64_t undecided = 0;
    for (undecided_reason d = 0; d < UNDECIDED_COUNT; d++)
        undecided += g->undecided[d];
    g_autoptr(GString) idle = idle_drivers(g);
    return undecided > 0 || idle->len > 0 || lacks_coverage(g) ? EXIT_UNDECIDED : EXIT_HOLDS;
}
