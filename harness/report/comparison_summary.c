/* Sorts comparisons into sections, keeps the most notable of each, and prints them. */
#include "harness/report/comparison_summary.h"

#include "harness/report/summary.h"

#include <string.h>

enum { FAILING, SLOWER, UNDECIDED, ADDING, SAVING, INCONCLUSIVE, FASTER, CHANGED, SAME };

static const struct {
    const char *heading;
    guint most;
} sections[SUMMARY_SECTIONS] = {[FAILING] = {"Failing, one of each cause", 20},
                                [SLOWER] = {"Slower", 20},
                                [UNDECIDED] = {"Undecided", 10},
                                [ADDING] = {"Adding the most time", 10},
                                [SAVING] = {"Saving the most time", 5},
                                [INCONCLUSIVE] = {"Inconclusive", 5},
                                [FASTER] = {"Faster", 10},
                                [CHANGED] = {"Other changes", 10},
                                [SAME] = {"Same", 3}};

typedef struct {
    double rank; /* the entries of highest rank are shown */
    verdict verdict;
    char *problem, *times, *changes;
    /* For a failure, which stands for all failures with this cause; otherwise NULL. */
    const char *cause;
} entry;

static void entry_free(gpointer data) {
    entry *e = data;
    g_free(e->problem);
    g_free(e->times);
    g_free(e->changes);
    g_free(e);
}

comparison_summary comparison_summary_new(void) {
    comparison_summary d = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            .notes = g_ptr_array_new_with_free_func(g_free)};
    for (int i = 0; i < SUMMARY_SECTIONS; i++)
        d.sections[i].first = g_ptr_array_new_with_free_func(entry_free);
    return d;
}

void comparison_summary_clear(comparison_summary *d) {
    g_hash_table_unref(d->causes);
    g_ptr_array_unref(d->notes);
    for (int i = 0; i < SUMMARY_SECTIONS; i++)
        g_ptr_array_unref(d->sections[i].first);
}

static void list_in(comparison_summary *d, int section, double rank, const comparison *c,
                    const char *changes, const char *cause) {
    GPtrArray *first = d->sections[section].first;
    d->sections[section].count++;
    guint at = first->len;
    while (at > 0 && ((entry *)first->pdata[at - 1])->rank < rank)
        at--;
    if (at == sections[section].most)
        return;
    const result *r = c->new ? c->new : c->base;
    entry e = {rank, c->verdict, .changes = g_strdup(changes), cause};
    e.problem = g_strdup_printf("%s%s%s (%s, %d thread%s)", r->name, *r->name ? ": " : "",
                                r->problem, r->isa, r->threads, plural(r->threads));
    g_autofree char *range = isnan(c->ratio_low)
                                 ? g_strdup("")
                                 : g_strdup_printf(" (%.3f to %.3f)", c->ratio_low, c->ratio_high);
    g_autofree char *added = isnan(added_us(c))
                                 ? g_strdup("")
                                 : g_strdup_printf(", %c%s in %g call%s", c->ratio < 1 ? '-' : '+',
                                                   format_time(fabs(added_us(c))).text, r->calls,
                                                   r->calls == 1 ? "" : "s");
    e.times = isnan(c->ratio) || !c->base || !c->new
                  ? g_strdup("")
                  : g_strdup_printf("%.3f%s, %s -> %s%s", c->ratio, range,
                                    format_time(c->base->figures.time_us).text,
                                    format_time(c->new->figures.time_us).text, added);
    g_ptr_array_insert(first, (gint)at, g_memdup2(&e, sizeof e));
    g_ptr_array_set_size(first, (gint)MIN(first->len, sections[section].most));
}

static void add_failure(comparison_summary *d, const comparison *c, const char *cause,
                        const char *changes) {
    g_autofree char *key = g_strdup_printf("%s: %s", verdict_names[c->verdict], cause);
    gpointer count = g_hash_table_lookup(d->causes, key);
    if (!count)
        list_in(d, FAILING, c->verdict != VERDICT_STILL_WRONG, c, changes, g_intern_string(key));
    g_hash_table_insert(d->causes, g_steal_pointer(&key),
                        GSIZE_TO_POINTER(GPOINTER_TO_SIZE(count) + 1));
}

void comparison_summary_add(comparison_summary *d, const comparison *c, effect on_gate,
                            const char *cause, const char *changes) {
    verdict v = c->verdict;
    if (!isnan(c->ratio)) {
        d->timed++;
        d->log_ratios += log(c->ratio);
        double total_us = c->new->calls * c->base->figures.time_us;
        d->base_total_us += total_us > 0 ? total_us : 0;
        d->new_total_us += total_us > 0 ? total_us * c->ratio : 0;
    }
    if (!isnan(c->create_ratio)) {
        d->base_create_us += c->base->figures.create_us;
        d->new_create_us += c->new->figures.create_us;
    }
    double added = added_us(c);
    if (on_gate == EFFECT_FAILS)
        add_failure(d, c, cause, changes);
    else if (on_gate == EFFECT_UNDECIDED)
        list_in(d, UNDECIDED, isnan(added) ? c->ratio : added, c, changes, NULL);
    else if (on_gate == EFFECT_SLOWER && !isnan(added))
        list_in(d, SLOWER, added, c, changes, NULL);
    else if (!isnan(added))
        list_in(d, added > 0 ? ADDING : SAVING, fabs(added), c, changes, NULL);
    else if (v == VERDICT_SLOWER)
        list_in(d, SLOWER, fmax(c->ratio, c->mean_ratio), c, changes, NULL);
    else if (v == VERDICT_FASTER)
        list_in(d, FASTER, -c->ratio, c, changes, NULL);
    else if (*changes || (v > VERDICT_UNTIMED && v != VERDICT_SKIPPED))
        list_in(d, CHANGED, c->base && c->base->status != c->new->status, c, changes, NULL);
    if (on_gate <= EFFECT_ALLOWED && isnan(added) &&
        (v == VERDICT_INCONCLUSIVE || (v == VERDICT_SAME && !*changes)))
        list_in(d, v == VERDICT_SAME ? SAME : INCONCLUSIVE, c->ratio, c, "", NULL);
}

/* Escapes text so that Markdown shows it literally. A word joiner (U+2060) after '@', '#' and the
 * colon of "://" keeps it from becoming a mention or a link. */
static void print_escaped(GString *out, const char *before, const char *text) {
    g_string_append(out, before);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *c = valid; *c; c++) {
        bool is_in_word = c > valid && g_ascii_isalnum(c[-1]) && g_ascii_isalnum(c[1]);
        if (strchr("<>&\\`*[]|~$", *c) || (*c == '_' && !is_in_word))
            g_string_append_printf(out, "&#%d;", *c);
        else
            g_string_append_c(out, g_ascii_iscntrl(*c) ? ' ' : *c);
        if (strchr("@#", *c) || g_str_has_prefix(c, "://"))
            g_string_append(out, "&#8288;");
    }
}

static void print_entry(const comparison_summary *d, const entry *e, bool as_markdown,
                        GString *out) {
    size_t alike = e->cause ? GPOINTER_TO_SIZE(g_hash_table_lookup(d->causes, e->cause)) : 0;
    g_autofree char *cause = e->cause
                                 ? g_strdup_printf("%s (%zu result%s)", strchr(e->cause, ' ') + 1,
                                                   alike, plural((int64_t)alike))
                                 : g_strdup("");
    if (as_markdown) {
        print_escaped(out, "| ", verdict_names[e->verdict]);
        print_escaped(out, " | ", e->problem);
        g_string_append_printf(out, " | %s", e->times);
        print_escaped(out, " | ", cause);
        print_escaped(out, *cause && *e->changes ? "; " : "", e->changes);
        g_string_append(out, " |\n");
        return;
    }
    g_string_append_printf(out, "  %s: %s\n", verdict_names[e->verdict], e->problem);
    if (*cause)
        g_string_append_printf(out, "      %s\n", cause);
    if (*e->times || *e->changes)
        g_string_append_printf(out, "      %s%s%s\n", e->times,
                               *e->times && *e->changes ? "; " : "", e->changes);
}

static void print_sections(const comparison_summary *d, bool as_markdown, GString *out) {
    for (int i = 0; i < SUMMARY_SECTIONS; i++) {
        const GPtrArray *first = d->sections[i].first;
        if (first->len == 0)
            continue;
        g_string_append_printf(out, "\n%s%s", as_markdown ? "### " : "", sections[i].heading);
        if (d->sections[i].count > first->len)
            g_string_append_printf(out, " (%u of %ld)", first->len, (long)d->sections[i].count);
        g_string_append(out, as_markdown ? "\n\n| Verdict | Problem | New ÷ base | Changes |\n"
                                           "|---|---|---|---|\n"
                                         : ":\n");
        for (guint j = 0; j < first->len; j++)
            print_entry(d, first->pdata[j], as_markdown, out);
    }
}

static void print_totals(const comparison_summary *d, const char *bullet, GString *out) {
    if (d->timed == 0)
        g_string_append_printf(out, "%sNo times were compared.\n", bullet);
    else
        g_string_append_printf(out, "%sGeometric mean of new time over base time: %.3f\n", bullet,
                               exp(d->log_ratios / (double)d->timed));
    if (d->base_total_us > 0)
        g_string_append_printf(out, "%sWeighted by call counts: %.3f, %s -> %s\n", bullet,
                               d->new_total_us / d->base_total_us,
                               format_time(d->base_total_us).text,
                               format_time(d->new_total_us).text);
    if (d->base_create_us > 0)
        g_string_append_printf(out, "%sCreating each kernel once: %s -> %s\n", bullet,
                               format_time(d->base_create_us).text,
                               format_time(d->new_create_us).text);
}

/* The verdict comes first, since a pull request is read from the top. */
void comparison_summary_print_markdown(const comparison_summary *d, const char *last_line,
                                       GString *out) {
    size_t word = strcspn(last_line, ":");
    g_string_append_printf(out, "## qbench %.*s\n", (int)word, last_line);
    print_escaped(out, "\n", last_line + word + strlen(": "));
    print_totals(d, "- ", g_string_append(out, "\n\n"));
    for (guint i = 0; i < d->notes->len; i++) {
        const char *note = d->notes->pdata[i];
        size_t indent = strspn(note, " ");
        print_escaped(out, indent ? "  - " : "- ", note + indent);
        g_string_append_c(out, '\n');
    }
    print_sections(d, true, out);
}

/* The totals come last, since a console is read from the bottom. */
void comparison_summary_print(const comparison_summary *d, GString *out) {
    print_sections(d, false, out);
    g_string_append_c(out, '\n');
    for (guint i = 0; i < d->notes->len; i++)
        g_string_append_printf(out, "%s\n", (const char *)d->notes->pdata[i]);
    print_totals(d, "", out);
}
