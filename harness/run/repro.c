/* Prints the shell command that repeats a row of a report. */
#include "harness/run/target.h"

void print_job_options(GString *out, const job *j) {
    if (*j->impl)
        print_shell_word(g_string_append(out, " --impl="), j->impl);
    if (*j->skip_impl)
        print_shell_word(g_string_append(out, " --skip-impl="), j->skip_impl);
    g_string_append(out, j->same_bits ? " --same-bits" : "");
    g_string_append(out, j->no_reference ? " --no-reference" : "");
    g_string_append(out, j->cold ? " --cold" : "");
}

void print_repro(GString *out, const target *t, const job *j, const outcome *failed,
                 const char *const *earlier) {
    const char *mode = !j->check ? "perf" : failed && failed->was_timing ? "both" : "check";
    g_string_append_printf(out, "%s%sqbench --mode=%s%s", t->variables, *t->variables ? " " : "",
                           mode, t->flags);
    if (j->seed != DEFAULT_SEED)
        g_string_append_printf(out, " --seed=%" G_GUINT64_FORMAT, j->seed);
    if (failed && failed->unexcused == STATUS_TIMEOUT && !t->timeout_grows)
        g_string_append_printf(out, " --timeout=%g", t->timeout);
    print_job_options(out, j);
    g_string_append(out, earlier ? " --jobs=1" : "");
    for (; earlier && *earlier; earlier++)
        g_string_append(g_string_append(out, " --driver="), *earlier);
    g_string_append(g_string_append(out, " --driver="), j->problem);
}
