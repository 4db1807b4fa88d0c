/* Writes what was read from logs: a summary, a list of problems, and a Lua set. */
#include "harness/input/verbose/log.h"

#include "harness/input/lua/lua.h"

static int heaviest_first(const void *a, const void *b) {
    const call_count *x = a, *y = b;
    return x->ms != y->ms ? (x->ms < y->ms) - (x->ms > y->ms) : strcmp(x->name, y->name);
}

static GList *sorted(GHashTable *counts) {
    return g_list_sort(g_hash_table_get_values(counts), heaviest_first);
}

static call_count total_of(const verbose_log *log) {
    g_autoptr(GList) kinds = sorted(log->kinds);
    call_count total = {.name = "all"};
    for (const GList *item = kinds; item; item = item->next) {
        const call_count *kind = item->data;
        total.calls += kind->calls;
        total.ms += kind->ms;
        total.imported_ms += kind->imported_ms;
    }
    return total;
}

/* To a tenth, but never rounded up to all of it. */
static double percent(double part, double whole) {
    return whole > 0 ? MIN(100 * part / whole, part < whole ? 99.9 : 100) : 0;
}

static void print_kind(const call_count *kind, double all_ms, const char *margin, FILE *out) {
    fprintf(out, "%s%-22s %10.0f %12.3f %7.1f%% %7.1f%%\n", margin, kind->name, kind->calls,
            kind->ms, percent(kind->ms, all_ms), percent(kind->imported_ms, all_ms));
}

static void print_assumptions(const verbose_log *log, const char *margin, FILE *out) {
    g_autoptr(GList) problems = g_hash_table_get_values(log->problems);
    for (guint a = 0; a < log->assumptions->len; a++) {
        int count = 0;
        for (const GList *item = problems; item; item = item->next)
            count += (((const call_count *)item->data)->assumptions >> a & 1) != 0;
        if (count > 0)
            fprintf(out, "%sAssumed for %d problem%s: %s.\n", margin, count, count == 1 ? "" : "s",
                    (const char *)log->assumptions->pdata[a]);
    }
}

bool verbose_log_is_unclear(const verbose_log *log) {
    return 10 * log->unread_lines > log->unread_lines + log->read_executions ||
           10 * log->unread_ms > total_of(log).ms;
}

void verbose_log_summary(const verbose_log *log, const char *margin, FILE *out) {
    call_count total = total_of(log);
    guint count = g_hash_table_size(log->problems);
    fprintf(out, "%s%u distinct problem%s, which cover%s %.1f%% of the logged time%s.\n", margin,
            count, count == 1 ? "" : "s", count == 1 ? "s" : "",
            percent(total.imported_ms, total.ms),
            log->unread_lines > 0 ? " that could be read" : "");
    fprintf(out, "%s%-22s %10s %12s %8s %8s\n", margin, "primitive", "calls", "ms", "share",
            "covered");
    g_autoptr(GList) kinds = sorted(log->kinds);
    for (const GList *item = kinds; item; item = item->next)
        print_kind(item->data, total.ms, margin, out);
    print_kind(&total, total.ms, margin, out);
    if (log->wall_ms > 0)
        fprintf(out, "%soneDNN took %.1f%% of the program's wall time of %.3f s.\n", margin,
                100 * total.ms / log->wall_ms, log->wall_ms / 1000);
    print_assumptions(log, margin, out);
    if (log->unread_lines == 0)
        return;
    g_auto(GStrv) shown = g_strsplit(log->unread->str, "\n", -1);
    fprintf(out, "%s%" G_GINT64_FORMAT " verbose line%s could not be read%s:\n", margin,
            log->unread_lines, log->unread_lines == 1 ? "" : "s",
            log->unread_lines >= g_strv_length(shown) ? "; the first are" : "");
    for (char **line = shown; **line; line++)
        fprintf(out, "%s  %s\n", margin, *line);
}

static log_facts facts_of(const verbose_log *log) {
    log_facts facts = log->facts;
    call_count total = total_of(log);
    /* A line that lost its time counts as an average call, so that it lowers the coverage too. */
    double lines = (double)(log->read_executions + log->unread_lines);
    facts.ms = (float)(total.ms * lines / MAX(total.calls, 1));
    g_autoptr(GList) kinds = sorted(log->kinds);
    for (const GList *item = kinds; item; item = item->next) {
        const call_count *kind = item->data;
        if (!kind->driver && kind->ms > 0)
            log_fact_add(&facts.left_out, kind->name);
    }
    log_fact_add(&facts.left_out, log->unread_lines > 0 ? "unreadable lines" : "");
    return facts;
}

bool verbose_log_list(const verbose_log *log, const driver *only, problem_list *list,
                      GError **error) {
    log_facts facts = facts_of(log);
    log_facts_join(&list->log, &facts);
    g_autoptr(GList) problems = sorted(log->problems);
    for (const GList *item = problems; item; item = item->next) {
        const call_count *t = item->data;
        if (only && t->driver != only)
            continue;
        if (!list_add(list, t->name, "", t->calls, error))
            return false;
        list_log_last(list, t->ms, t->impl);
    }
    return true;
}

void verbose_log_write(const verbose_log *log, FILE *out) {
    fputs("-- Imported from a ONEDNN_VERBOSE log, heaviest first.\n", out);
    verbose_log_summary(log, "-- ", out);
    log_facts facts = facts_of(log);
    g_autoptr(GString) call = g_string_new("");
    print_lua_log_facts(call, &facts);
    fputs(call->str, out);
    double all_ms = total_of(log).ms;
    g_autoptr(GList) problems = sorted(log->problems);
    for (const GList *item = problems; item; item = item->next) {
        const call_count *t = item->data;
        print_lua(g_string_truncate(call, 0),
                  &(listed_problem){t->driver, t->name, "", t->calls, .logged_ms = t->ms,
                                    .logged_impl = t->impl});
        fprintf(out, "\n-- %.6g ms, %.1f%% of the logged time\n%s", t->ms, percent(t->ms, all_ms),
                call->str);
    }
}
