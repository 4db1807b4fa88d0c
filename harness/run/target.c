/* Turns --onednn, --backend, --isa, --threads and --known-issues into a list of targets. */
#include "harness/run/target.h"

#include "harness/base/paths.h"
#include "harness/run/library.h"
#include "harness/run/worker.h"

#include <omp.h>
#include <sched.h>

enum { MAX_THREADS = 4096 };

int usable_cpus(void) {
    /* If OMP_PROC_BIND is set, the OpenMP runtime pinned this process to one place at start-up, and
     * workers would inherit that. So the affinity is widened to all places again. */
    cpu_set_t all;
    sched_getaffinity(0, sizeof all, &all);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int cpus[CPU_SETSIZE];
        g_assert(omp_get_place_num_procs(place) <= CPU_SETSIZE);
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            CPU_SET((size_t)cpus[i], &all);
    }
    sched_setaffinity(0, sizeof all, &all);
    return CPU_COUNT(&all);
}

static void add_flag(GString *flags, const char *name, const char *value) {
    g_string_append_printf(flags, " --%s=", name);
    print_shell_word(flags, value);
}

static bool choose_backend(const target_options *options, setup *s, GString *flags,
                           GError **error) {
    bool is_onednn = same_word(options->backend, "onednn");
    if (is_onednn || *options->onednn) {
        g_autofree char *library = find_library(options->onednn, error);
        if (!library)
            return false;
        g_strlcpy(s->library, library, sizeof s->library);
    }
    if (*options->onednn)
        add_flag(flags, "onednn", options->onednn);
    if (is_onednn)
        return true;
    add_flag(flags, "backend", options->backend);
    g_autofree char *module = same_word(options->backend, "native")
                                  ? installed_path("backend-native.so")
                                  : g_canonicalize_filename(options->backend, NULL);
    g_strlcpy(s->module, module, sizeof s->module);
    return g_file_test(module, G_FILE_TEST_IS_REGULAR) ||
           fail(error, "backend: '%s' is not onednn, native or the path of a module",
                options->backend);
}

static bool choose_known_issues(const target_options *options, setup *s, GString *flags,
                                GError **error) {
    const char *own_files = options->strict ? "" : options->known_issues;
    s->strict = options->strict;
    g_string_append(flags, s->strict ? " --strict" : "");
    g_auto(GStrv) own = g_strsplit(own_files, "\n", -1);
    for (char **path = own; *path; path++)
        add_flag(flags, "known-issues", *path);
    g_autofree char *shipped = installed_path("inputs/known-issues.lua");
    return g_snprintf(s->known_files, sizeof s->known_files, "%s%s%s", shipped, *own ? "\n" : "",
                      own_files) < (int)sizeof s->known_files ||
           fail(error, "known-issues: the paths are too long");
}

/* The backend lists the ISAs that the CPU has, but the library may refuse some as a cap: oneDNN 2.3
 * cannot tell that it runs at avx2_vnni. So each is tried in a worker. */
static GStrv all_isas(target t, GError **error) {
    g_autoptr(worker) uncapped = worker_start(&t, error);
    if (!uncapped)
        return NULL;
    g_auto(GStrv) levels = split(worker_identity(uncapped)->all_isas.text, ",");
    g_autoptr(GString) taken = g_string_new("");
    for (char **level = levels; *level; level++) {
        g_strlcpy(t.setup.isa.text, *level, sizeof t.setup.isa.text);
        g_autoptr(worker) capped = worker_new(&t);
        g_autoptr(GError) cause = NULL;
        if (worker_await(capped, &cause)) {
            add_word(taken, *level);
        } else if (*worker_backend_info(capped)->error) {
            fprintf(stderr, "qbench: --isa=all leaves out %s: %s\n", *level, cause->message);
        } else {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
    }
    return split(taken->len ? taken->str : " ", ",");
}

/* The ISAs of --isa, in lower case. Without a cap, the list is the one name "". */
static GStrv isas_of(const char *list, const target *t, GError **error) {
    if (same_word(list, "all"))
        return all_isas(*t, error);
    g_autofree char *lower = g_ascii_strdown(list, -1);
    g_auto(GStrv) isas = split(*lower ? lower : " ", ",");
    if (*list && g_strv_contains((const char *const *)isas, "")) {
        error_set(error, "isa: an entry is empty");
        return NULL;
    }
    return g_steal_pointer(&isas);
}

static bool add_target(GArray *targets, target t, const char *flags, const char *isa,
                       const char *threads, GError **error) {
    int64_t count;
    if (!parse_integer(threads, 1, MAX_THREADS, &count, error))
        return fail_within(error, "threads: ");
    t.setup.threads = (int)count;
    t.shares_cpus = count > usable_cpus();
    g_strlcpy(t.setup.isa.text, isa, sizeof t.setup.isa.text);
    g_autoptr(GString) all = g_string_new(flags);
    if (*isa)
        add_flag(all, "isa", isa);
    add_flag(all, "threads", threads);
    g_strlcpy(t.flags, all->str, sizeof t.flags);
    g_array_append_val(targets, t);
    return true;
}

GArray *targets_from(const target_options *options, GError **error) {
    double timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT;
    target common = {.setup.threads = 1,
                     .timeout = timeout,
                     .hang_timeout = timeout,
                     .timeout_grows = options->timeout == 0,
                     .is_timed = options->is_timed,
                     .chooses_isa = *options->isa};
    g_autofree char *variables = honoured_variables(&common);
    common.variables = g_intern_string(variables);
    g_autoptr(GString) flags = g_string_new("");
    if (!choose_backend(options, &common.setup, flags, error))
        return NULL;
    common.backend_flags_length = flags->len;
    if (!choose_known_issues(options, &common.setup, flags, error))
        return NULL;
    g_auto(GStrv) isas = isas_of(options->isa, &common, error);
    if (!isas)
        return NULL;
    g_autofree char *all_cpus = g_strdup_printf("%d", omp_get_max_threads());
    g_auto(GStrv) threads = split(*options->threads ? options->threads : all_cpus, ",");
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(target));
    for (char **isa = isas; *isa; isa++)
        for (char **count = threads; *count; count++)
            if (!add_target(targets, common, flags->str, *isa, *count, error))
                return NULL;
    return g_steal_pointer(&targets);
}

target_options target_side(const target_options *options, const char *side) {
    target_options chosen = *options;
    g_autofree char *name = g_path_get_basename(side);
    bool is_module = g_file_test(side, G_FILE_TEST_IS_REGULAR) && !strstr(name, "dnnl") &&
                     !is_framework_library(name);
    bool is_backend = is_module || same_word(side, "native") || same_word(side, "onednn");
    chosen.backend = is_backend ? side : "onednn";
    chosen.onednn = is_backend ? options->onednn : side;
    return chosen;
}
