/* Compares each row's library, runtime, ISA, threads and implementation with the log's. */
#include "harness/report/log_notes.h"

/* Whether the log names something, and neither side has it. */
static bool differs(const char *logged, const char *base, const char *new) {
    return *logged && *new && !has_word(logged, base) && !has_word(logged, new);
}

static void compare_fact(const char **other, const char *logged, const char *base,
                         const char *new) {
    if (differs(logged, base, new)) {
        log_fact_add(other, base);
        log_fact_add(other, new);
    }
}

void log_notes_add(log_notes *n, const result *base, const result *r) {
    if (!(r->logged_pct > 0))
        return;
    if (!n->log.library) {
        n->log = n->other = NO_LOG_FACTS;
        log_facts_join(&n->log, &r->log);
    }
    base = base ? base : r;
    char threads[16];
    snprintf(threads, sizeof threads, "%d", r->threads);
    compare_fact(&n->other.library, r->log.library, base->library, r->library);
    compare_fact(&n->other.runtime, r->log.runtime, base->runtime, r->runtime);
    compare_fact(&n->other.isa, r->log.isa, base->isa, r->isa);
    compare_fact(&n->other.threads, r->log.threads, threads, threads);
    if (differs(r->logged_impl, base->impl, r->impl) && n->other_impls++ < OTHER_IMPLS_SHOWN)
        n->examples[n->other_impls - 1] =
            g_strdup_printf("  %s (%.1f%% of the logged time): %s, and %s in the log", r->problem,
                            r->logged_pct, r->impl, r->logged_impl);
}

static void print_fact(GString *out, const char *name, const char *words) {
    g_autoptr(GString) list = g_string_new(words);
    g_string_replace(list, ",", " and ", 0);
    if (*words)
        g_string_append_printf(out, "%s%s %s", out->len ? ", " : "", name, list->str);
}

static char *describe(const log_facts *facts) {
    GString *out = g_string_new("");
    print_fact(out, "version", facts->library);
    print_fact(out, "runtime", facts->runtime);
    print_fact(out, "ISA", facts->isa);
    print_fact(out, "threads", facts->threads);
    return g_string_free(out, false);
}

void log_notes_finish(log_notes *n, void (*note)(void *context, const char *line), void *context) {
    if (!n->log.library)
        return;
    g_autofree char *logged = describe(&n->log), *other = describe(&n->other);
    g_autofree char *origin =
        *other ? g_strdup_printf("Warning: the log has %s. This run differs: %s.", logged, other)
               : g_strdup_printf("The log has %s, as this run does.", logged);
    if (*logged)
        note(context, origin);
    g_autofree char *heading = g_strdup_printf(
        "Warning: %ld result%s from another implementation than in the log%s:",
        (long)n->other_impls, n->other_impls == 1 ? " is" : "s are",
        n->other_impls > OTHER_IMPLS_SHOWN ? " (see the column logged_impl), such as" : "");
    if (n->other_impls > 0)
        note(context, heading);
    for (int i = 0; i < MIN(n->other_impls, OTHER_IMPLS_SHOWN); i++) {
        note(context, n->examples[i]);
        g_clear_pointer(&n->examples[i], g_free);
    }
}
