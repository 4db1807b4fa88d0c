/* Counts failures by cause, skips by reason and hits by known issue, and prints them. */
#include "harness/report/summary.h"

#include <string.h>

enum { CAUSES_SHOWN = 20, GROUPS_SHOWN = 15, GROUPS_KEPT = 10000 };

static GHashTable *counts_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int count_of(GHashTable *counts, const char *key) {
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
}

static void counts_add(GHashTable *counts, const char *key) {
    if (g_hash_table_size(counts) >= GROUPS_KEPT && !count_of(counts, key))
        key = "other reasons";
    g_hash_table_insert(counts, g_strdup(key), GINT_TO_POINTER(count_of(counts, key) + 1));
}

static void counts_add_each(GHashTable *counts, const char *joined) {
    if (!joined || !*joined)
        return;
    g_auto(GStrv) keys = split(joined, ",");
    for (char **key = keys; *key; key++)
        counts_add(counts, *key);
}

static int by_count(gconstpointer a, gconstpointer b, gpointer counts) {
    int difference = count_of(counts, b) - count_of(counts, a);
    return difference ? difference : strcmp(a, b);
}

/* Prints the `most` largest counts, leaving out keys that are in `except`. */
static void print_counts(const char *heading, GHashTable *counts, GHashTable *except, int most,
                         FILE *out) {
    g_autoptr(GList) keys = g_list_sort_with_data(g_hash_table_get_keys(counts), by_count, counts);
    int shown = 0, rest = 0;
    for (const GList *key = keys; key; key = key->next) {
        if (except && count_of(except, key->data))
            continue;
        if (shown == 0)
            fprintf(out, "\n%s\n", heading);
        if (shown++ < most)
            fprintf(out, "%7d  %s\n", count_of(counts, key->data), (const char *)key->data);
        else
            rest += count_of(counts, key->data);
    }
    if (rest)
        fprintf(out, "%7d  for other reasons, which the report gives\n", rest);
}

summary summary_new(void) {
    return (summary){0,
                     counts_new(),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     counts_new(),
                     counts_new(),
                     counts_new(),
                     counts_new()};
}

void summary_clear(summary *s) {
    g_hash_table_unref(s->causes);
    g_hash_table_unref(s->examples);
    g_hash_table_unref(s->skips);
    g_hash_table_unref(s->special_changes);
    g_hash_table_unref(s->hit);
    g_hash_table_unref(s->regressions_passed);
}

static char *describe_failure(const result *r) {
    GString *out = g_string_new("");
    g_string_append_printf(out, "    %s%s%s\n", r->name, *r->name ? ": " : "", r->problem);
    g_auto(GStrv) lines = g_strsplit(r->reason, "\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(out, "    %s\n", *line);
    if (*r->impl)
        g_string_append_printf(out, "    impl: %s\n", r->impl);
    g_string_append_printf(out, "    repro: %s\n", r->repro);
    return g_string_free(out, false);
}

void summary_add(summary *s, const result *r) {
    if (r->effect == EFFECT_FAILS) {
        s->failures++;
        counts_add(s->causes, r->cause);
        if (count_of(s->causes, r->cause) == 1)
            g_hash_table_insert(s->examples, g_strdup(r->cause), describe_failure(r));
    } else if (status_is_skip(r->status)) {
        char group[200];
        snprintf(group, sizeof group, "%s: %.*s", status_names[r->status],
                 first_line_length(r->reason), r->reason);
        counts_add(s->skips, group);
    }
    if (*r->special_changes) {
        g_autofree char *group = g_strconcat(r->driver, ": ", r->special_changes, NULL);
        counts_add(s->special_changes, group);
    }
    counts_add_each(s->hit, r->known_issues);
    /* An entry also matches problems that never showed its defect. So only a pass of its own
     * regression problem, whose name is the entry's id, suggests a fix. */
    if (r->status == STATUS_PASS && has_word(r->known_matched, r->name))
        counts_add(s->regressions_passed, r->name);
}

static void print_failures(const summary *s, FILE *out) {
    g_autoptr(GList) causes =
        g_list_sort_with_data(g_hash_table_get_keys(s->examples), by_count, s->causes);
    int64_t rest = s->failures, shown = 0;
    for (const GList *cause = causes; cause && shown++ < CAUSES_SHOWN; cause = cause->next) {
        int count = count_of(s->causes, cause->data);
        rest -= count;
        fprintf(out, "\nFAIL %s\n  %d result%s:\n%s", (const char *)cause->data, count,
                count == 1 ? "" : "s, such as",
                (const char *)g_hash_table_lookup(s->examples, cause->data));
    }
    if (rest > 0)
        fprintf(out, "\n%ld failures of other causes are in the report.\n", (long)rest);
}

void summary_print(const summary *s, FILE *out) {
    print_failures(s, out);
    print_counts("Skipped:", s->skips, NULL, GROUPS_SHOWN, out);
    print_counts("Special values that give other results than in the baseline:", s->special_changes,
                 NULL, GROUPS_SHOWN, out);
    print_counts("Known issues hit:", s->hit, NULL, GROUPS_KEPT, out);
    print_counts("Known issues whose own regression problems pass (possibly fixed):",
                 s->regressions_passed, s->hit, GROUPS_KEPT, out);
    fputc('\n', out);
}

void print_library(GString *out, const result *r) {
    g_string_append_printf(out, "%s %s", r->backend, r->library);
    if (*r->runtime)
        g_string_append_printf(out, " (%s)", r->runtime);
    if (*r->library_path)
        g_string_append_printf(out, " from %s (hash %s)", r->library_path, r->library_hash);
    if (*r->judged_as)
        g_string_append_printf(out, ", judged by the known issues of %s", r->judged_as);
    if (*r->environment)
        g_string_append_printf(out, ", with %s", r->environment);
}

qb_text format_time(double us) {
    qb_text time = {""};
    if (us >= 999500)
        snprintf(time.text, sizeof time.text, "%.3g s", us / 1e6);
    else if (us >= 999.5)
        snprintf(time.text, sizeof time.text, "%.3g ms", us / 1e3);
    else if (!isnan(us))
        snprintf(time.text, sizeof time.text, "%.3g us", us);
    return time;
}

void print_result(const result *r, FILE *out) {
    const figures *f = &r->figures;
    fprintf(out, "%-7s %s%s%s\n", status_names[r->status], r->name, *r->name ? ": " : "",
            r->problem);
    if (status_is_skip(r->status))
        return;
    fputs("        ", out);
    if (!isnan(f->time_us))
        fprintf(out, "%s (spread %.1f%%), ", format_time(f->time_us).text, f->spread_pct);
    if (!isnan(r->yardstick.ratio))
        fprintf(out, "%.3f times the yardstick's, ", r->yardstick.ratio);
    if (!isnan(f->gflops))
        fprintf(out, "%.4g GFLOP/s, ", f->gflops);
    if (!isnan(f->gbps))
        fprintf(out, "%.4g GB/s, ", f->gbps);
    if (!isnan(f->copy_pct))
        fprintf(out, "%.0f%% of a copy, ", f->copy_pct);
    if (r->status == STATUS_PASS && !isnan(f->bound_used))
        fprintf(out, "worst error %.0f%% of its bound, ", 100 * f->bound_used);
    fprintf(out, "%s%s%s, %d thread%s\n", r->impl, *r->impl ? ", " : "", r->isa, r->threads,
            plural(r->threads));
}
