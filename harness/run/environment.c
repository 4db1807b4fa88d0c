/* Decides which environment variables a worker inherits. Those of oneDNN and OpenMP change what is
 * tested, so most are withheld, and the few that get through are shown in the report. */
#include "harness/run/target.h"

/* PASSED_ON is inherited silently, HONOURED is inherited and reported, and IGNORED is withheld. */
typedef enum { PASSED_ON, HONOURED, IGNORED } treatment;

static bool matches_any(const char *variable, const char *patterns) {
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
    for (char **pattern = each; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, variable))
            return true;
    return false;
}

/* `variable` is NAME=VALUE. oneDNN reads each of its variables under both ONEDNN_ and DNNL_. */
static treatment treatment_of(const char *variable, const target *t) {
    const char *given = variable + (*variable == '_');
    g_autofree char *name = g_str_has_prefix(given, "ONEDNN_")
                                ? g_strconcat("DNNL_", given + strlen("ONEDNN_"), NULL)
                                : g_strdup(given);
    if (matches_any(name, "LD_PRELOAD=?* LD_AUDIT=?* GLIBC_TUNABLES=?* MALLOC_*"))
        return HONOURED;
    /* The three exceptions only say where oneDNN is installed, or give the default of --threads. */
    if (!matches_any(name, "DNNL_* MKLDNN_* OMP_* GOMP_* KMP_*") ||
        matches_any(name, "DNNL_ROOT=* DNNL_DIR=* OMP_NUM_THREADS=*"))
        return PASSED_ON;
    /* These two are honoured because qbench has no option for what they do. */
    if (matches_any(name, "DNNL_CPU_ISA_HINTS=* OMP_WAIT_POLICY=*"))
        return HONOURED;
    if (matches_any(name, "DNNL_MAX_CPU_ISA=*"))
        return t->chooses_isa ? IGNORED : HONOURED;
    return matches_any(name, "DNNL_VERBOSE* DNNL_JIT_*") && !t->is_timed ? HONOURED : IGNORED;
}

GStrv worker_environment(const target *t) {
    g_autoptr(GStrvBuilder) inherited = g_strv_builder_new();
    g_auto(GStrv) own = g_get_environ();
    for (char **variable = own; *variable; variable++)
        if (treatment_of(*variable, t) != IGNORED)
            g_strv_builder_add(inherited, *variable);
    g_autofree char *threads = g_strdup_printf("%d", t->setup.threads);
    const char *const settings[][2] = {{"OMP_NUM_THREADS", threads},
                                       {"OMP_DYNAMIC", "false"},
                                       {"OMP_PLACES", *t->places ? t->places : NULL},
                                       {"OMP_PROC_BIND", *t->places ? "true" : "false"},
                                       {"OMP_WAIT_POLICY", t->shares_cpus ? "passive" : NULL},
                                       /* At its default of 1024 entries, the cache holds hundreds
                                        * of megabytes of generated code. */
                                       {"DNNL_PRIMITIVE_CACHE_CAPACITY", t->has_cache ? "64" : "0"},
                                       {"DNNL_VERBOSE", t->verbose_log ? "2" : NULL}};
    GStrv environment = g_strv_builder_end(inherited);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        if (settings[i][1])
            environment = g_environ_setenv(environment, settings[i][0], settings[i][1], true);
    return environment;
}

static char *list_variables(const target *t, treatment wanted) {
    g_auto(GStrv) own = g_get_environ();
    g_autoptr(GList) chosen = NULL;
    for (char **variable = own; *variable; variable++)
        if (treatment_of(*variable, t) == wanted)
            chosen = g_list_insert_sorted(chosen, *variable, (GCompareFunc)strcmp);
    GString *out = g_string_new("");
    for (const GList *item = chosen; item; item = item->next) {
        const char *value = strchrnul(item->data, '=');
        g_string_append_printf(out, "%s%.*s=", out->len ? " " : "",
                               (int)(value - (const char *)item->data), (const char *)item->data);
        print_shell_word(out, *value ? value + 1 : "");
    }
    return g_string_free(out, false);
}

char *honoured_variables(const target *t) { return list_variables(t, HONOURED); }

void warn_of_ignored_variables(const target *t) {
    g_autofree char *ignored = list_variables(t, IGNORED);
    if (*ignored)
        fprintf(stderr, "qbench: ignoring %s, which would change the test\n", ignored);
}
