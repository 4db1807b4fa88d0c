/* Loads the library and the backend module, and makes sure that calls reach the chosen library. */
#include "harness/worker/worker.h"

#include "harness/base/paths.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

/* The first members of dnnl_version_t, which are the same in every version. */
typedef struct {
    int major, minor, patch;
    const char *hash;
    unsigned cpu_runtime;
} library_version;

enum { SEQUENTIAL = 1, OPENMP = 2, TBB = 4, THREAD_POOL = 8 };

static const char *runtime_name(unsigned runtime) {
    static const char *const names[] = {[SEQUENTIAL] = "sequential",
                                        [OPENMP] = "OpenMP",
                                        [TBB] = "TBB",
                                        [THREAD_POOL] = "threadpool"};
    return runtime < G_N_ELEMENTS(names) ? names[runtime] : NULL;
}

/* Returns the path of the backend module for the library's major version, or NULL with an error if
 * qbench cannot drive the library. */
static char *module_for(const setup *s, void *library, unsigned *runtime, GError **error) {
    const library_version *(*query)(void) = NULL;
    if (library)
        *(void **)&query = dlsym(library, "dnnl_version");
    if (!query) {
        error_set(error, "%s; give --onednn an install prefix of oneDNN, or its libdnnl.so",
                  dlerror());
        return NULL;
    }
    const library_version *v = query();
    *runtime = v->cpu_runtime;
    g_autofree char *name = g_strdup_printf("backend-onednn%d.so", v->major);
    g_autofree char *module = installed_path(name);
    if (v->major > 3 || v->major < 2 || (v->major == 2 && v->minor < 3))
        error_set(error,
                  "%s is oneDNN %d.%d.%d, and this qbench knows 2.3 to 3.x; choose another "
                  "library with --onednn, or get a newer qbench",
                  s->library, v->major, v->minor, v->patch);
    else if (!runtime_name(*runtime))
        error_set(error,
                  "%s has a CPU threading runtime that qbench cannot drive; use a build "
                  "made with -DDNNL_CPU_RUNTIME=OMP",
                  s->library);
    else if (*runtime == THREAD_POOL && v->major == 2)
        error_set(error,
                  "%s is a thread-pool build of 2.x, which cannot be told its number of threads; "
                  "use 3.x or an OpenMP build",
                  s->library);
    /* The pool's tasks are std::function objects, which libc++ lays out in another way. */
    else if (*runtime == THREAD_POOL && dlsym(library, "_ZNSt3__14coutE"))
        error_set(error, "%s is a thread-pool build on libc++; use one on libstdc++", s->library);
    else if (*runtime == SEQUENTIAL && s->threads > 1)
        error_set(error, "%s is a sequential build; give --threads=1", s->library);
    else if (!*s->module && !g_file_test(module, G_FILE_TEST_EXISTS))
        error_set(error,
                  "%s is oneDNN %d.x, and this qbench was built without those headers; build "
                  "it again with -DQBENCH_ONEDNN_PREFIXES=PREFIX",
                  s->library, v->major);
    else
        return g_steal_pointer(&module);
    return NULL;
}

static void add_file(GString *files, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *line = g_strconcat(real ? real : path, "\n", NULL);
    if (!strstr(files->str, line))
        g_string_append(files, line);
}

/* Fails if the symbol would resolve outside the chosen library, as it does when LD_PRELOAD has
 * loaded another oneDNN first. If it comes from a dependency of the chosen library, that file is
 * added to the code under test. */
static bool trace_symbol(const setup *s, void *library, const char *name, GString *files,
                         GError **error) {
    const void *used = dlsym(RTLD_DEFAULT, name);
    if (used != dlsym(library, name))
        return fail(error, "%s would come from %s, and not from %s; is LD_PRELOAD set?", name,
                    file_of(used), s->library);
    if (used && !strstr(files->str, file_of(used)))
        add_file(files, file_of(used));
    return true;
}

/* Traces each dnnl_ symbol that the module imports. Their names are in its dynamic string table. */
static bool trace_imports(const setup *s, void *library, void *module, GString *files,
                          GError **error) {
    struct link_map *map = NULL;
    const char *names = NULL;
    size_t size = 0;
    dlinfo(module, RTLD_DI_LINKMAP, &map);
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            names = (const char *)entry->d_un.d_ptr;
        else if (entry->d_tag == DT_STRSZ)
            size = entry->d_un.d_val;
    for (size_t at = 0; names && at < size; at += strlen(names + at) + 1)
        if (g_str_has_prefix(names + at, "dnnl_") &&
            !trace_symbol(s, library, names + at, files, error))
            return false;
    return true;
}

static const qb_backend *load(worker_state *w, const setup *s, GString *files, unsigned *runtime,
                              GError **error) {
    g_autofree char *own_module = NULL;
    void *library = NULL;
    if (*s->module)
        add_file(files, s->module);
    if (*s->library) {
        /* RTLD_GLOBAL lets the module find the library's symbols: no module is linked against a
         * particular oneDNN. */
        add_file(files, s->library);
        library = dlopen(s->library, RTLD_LAZY | RTLD_GLOBAL);
        if (!(own_module = module_for(s, library, runtime, error)) ||
            !trace_symbol(s, library, "dnnl_version", files, error) ||
            !share_openmp(library, &w->pinning, error))
            return NULL;
        if (*runtime == TBB && !(w->run_in_arena = load_arena_runner(library, &w->pinning, error)))
            return NULL;
    }
    const char *path = *s->module ? s->module : own_module;
    void *module = dlopen(path, RTLD_NOW);
    if (module && library && !trace_imports(s, library, module, files, error))
        return NULL;
    if (module && *s->module && !share_openmp(module, &w->pinning, error))
        return NULL;
    const qb_backend *backend = module ? dlsym(module, "qbench_backend") : NULL;
    if (!backend)
        error_set(error, "not a backend: %s", dlerror());
    else if (backend->version < 1 || backend->version > QB_BACKEND_VERSION)
        error_set(error, "%s was built for version %d of qbench/backend.h, and this qbench has %d",
                  path, backend->version, QB_BACKEND_VERSION);
    else if (!backend->open || !backend->create || !backend->execute || !backend->destroy)
        error_set(error, "%s lacks one of open, create, execute and destroy", path);
    else
        return backend;
    return NULL;
}

bool load_backend(worker_state *w, const setup *s, backend_info *info, GError **error) {
    g_autoptr(GString) files = g_string_new("");
    unsigned runtime = 0;
    /* Loading may start a runtime that needs all the CPUs, or a libgomp that takes them away. */
    pinning_widen(&w->pinning);
    w->backend = load(w, s, files, &runtime, error);
    pinning_widen(&w->pinning);
    g_strlcpy(info->files, files->str, sizeof info->files);
    if (w->backend && !*s->module)
        g_strlcpy(info->runtime.text, runtime_name(runtime), sizeof info->runtime);
    return w->backend;
}
