/* A runtime reads its settings, and the loader its list of files, only when a process starts. But
 * which runtime the code under test has shows only once it is loaded. So the worker starts over. */
#include "harness/worker/runtime.h"

#include "harness/base/paths.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

const char *file_of(const void *symbol) {
    Dl_info info;
    return dladdr(symbol, &info) ? info.dli_fname : "another file";
}

static void start_over(const pinning *p, const char *variable, const char *value) {
    g_autofree char *program = installed_path("qbench-worker");
    g_setenv(variable, value, true);
    pinning_widen(p);
    execv(program, (char *[]){program, NULL});
}

/* Two runtimes would spin on each other's CPUs, and omp_set_num_threads() would reach only ours.
 * These runtimes have libgomp's entry points too, so one that is loaded first serves both sides. */
bool share_openmp(void *loaded, const pinning *p, GError **error) {
    const void *entry = dlsym(loaded, "__kmpc_fork_call");
    const char *theirs = file_of(entry), *earlier = g_getenv("LD_PRELOAD");
    if (!entry || strcmp(theirs, file_of(dlsym(RTLD_DEFAULT, "omp_get_max_threads"))) == 0)
        return true;
    /* LD_PRELOAD cannot quote its separators, so such a path is passed as an open file. */
    g_autofree char *name = strpbrk(theirs, " :")
                                ? g_strdup_printf("/proc/self/fd/%d", open(theirs, O_RDONLY))
                                : g_strdup(theirs);
    g_autofree char *preload = g_strjoin(" ", name, earlier, NULL);
    if (!earlier || !(g_str_has_prefix(earlier, name) || g_str_has_prefix(earlier, "/proc/")))
        start_over(p, "LD_PRELOAD", preload);
    return fail(error, "the worker cannot share the OpenMP runtime in %s; link it dynamically",
                theirs);
}

arena_runner *load_arena_runner(void *library, const pinning *p, GError **error) {
    /* OpenMP's threads still make and judge the data. They must not spin on TBB's CPUs. */
    if (g_strcmp0(g_getenv("OMP_WAIT_POLICY"), "passive") != 0)
        start_over(p, "OMP_WAIT_POLICY", "passive");
    g_autofree char *path = installed_path("arena-tbb.so");
    void *module = dlopen(path, RTLD_NOW);
    const char *const in_any_tbb = "TBB_runtime_interface_version";
    arena_runner *runner = NULL;
    if (!module)
        error_set(error,
                  "a TBB build of oneDNN needs a qbench that was built with g++ and "
                  "libtbb-dev: %s",
                  dlerror());
    else if (dlsym(module, in_any_tbb) != dlsym(library, in_any_tbb))
        error_set(error, "this TBB build of oneDNN does not use oneTBB's libtbb.so.12, so qbench "
                         "cannot set its threads");
    else
        *(void **)&runner = dlsym(module, "qbench_run_in_arena");
    return runner;
}
