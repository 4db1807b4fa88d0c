/* Searches install prefixes for libdnnl.so. */
#include "harness/run/library.h"

#include "harness/base/paths.h"
#include "harness/run/worker.h"

#include <glob.h>
#include <stdlib.h>
#include <xxhash.h>

/* Adds the real path of each file under `folder` that matches the glob, unless it is there
 * already. */
static void add_matches(GPtrArray *paths, const char *folder, const char *pattern) {
    g_autoptr(GString) whole = g_string_new("");
    for (const char *c = folder; *c; c++)
        g_string_append_printf(whole, "%s%c", strchr("\\*?[{", *c) ? "\\" : "", *c);
    g_string_append(whole, pattern);
    glob_t found = {0};
    glob(whole->str, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        g_autofree char *path = realpath(found.gl_pathv[i], NULL);
        if (path && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    globfree(&found);
}

#define IN_A_PREFIX "/{lib,lib64,lib/*-linux-gnu,src,.}/libdnnl.so*"

GStrv known_libraries(void) {
    GPtrArray *paths = g_ptr_array_new();
    g_auto(GStrv) built_with = g_strsplit(QBENCH_LIBRARIES, "|", -1);
    for (char **path = built_with; *path; path++)
        add_matches(paths, *path, "");
    g_autofree char *fetched = installed_path("onednn");
    add_matches(paths, fetched, "/*" IN_A_PREFIX);
    add_matches(paths, "", "{/usr/local,/usr}" IN_A_PREFIX);
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_free(paths, false);
}

char *library_version(const char *path, GError **error) {
    target probe = {.setup.threads = 1};
    g_strlcpy(probe.setup.library, path, sizeof probe.setup.library);
    g_autoptr(worker) w = worker_start(&probe, error);
    if (!w)
        return NULL;
    const char *runtime = worker_backend_info(w)->runtime.text;
    const char *suffix = same_word(runtime, "threadpool") ? "-threadpool"
                         : same_word(runtime, "TBB")      ? "-tbb"
                                                          : "";
    return g_strconcat(worker_identity(w)->version.text, suffix, NULL);
}

qb_text hash_files(const char *paths) {
    XXH64_hash_t hash = 0;
    g_auto(GStrv) each = g_strsplit(paths, "\n", -1);
    for (char **path = each; *path; path++) {
        g_autoptr(GMappedFile) file = **path ? g_mapped_file_new(*path, false, NULL) : NULL;
        if (file)
            hash = XXH3_64bits_withSeed(g_mapped_file_get_contents(file),
                                        g_mapped_file_get_length(file), hash);
    }
    qb_text text;
    snprintf(text.text, sizeof text.text, "%016" G_GINT64_MODIFIER "x", (guint64)hash);
    return text;
}

/* Some packages install copies where others install symbolic links, so files with the same contents
 * count as one library. */
static char *library_in(const char *prefix, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    add_matches(paths, prefix, IN_A_PREFIX);
    if (paths->len == 0) {
        error_set(
            error,
            "%s has no lib/libdnnl.so; give an install prefix of oneDNN, or the library's file",
            prefix);
        return NULL;
    }
    for (guint i = 1; i < paths->len; i++)
        if (strcmp(hash_files(paths->pdata[0]).text, hash_files(paths->pdata[i]).text) != 0) {
            error_set(error, "%s has more than one library; give the file: %s or %s", prefix,
                      (const char *)paths->pdata[0], (const char *)paths->pdata[i]);
            return NULL;
        }
    return g_strdup(paths->pdata[0]);
}

static char *library_of_version(const char *wanted) {
    g_autofree char *folder = installed_path("onednn");
    g_autofree char *prefix = g_build_filename(folder, wanted, NULL);
    char *found = library_in(prefix, NULL);
    g_auto(GStrv) known = known_libraries();
    for (char **path = known; *path && !found; path++) {
        /* The file's name holds the major and minor version, so other versions need not be
         * loaded. */
        const char *suffix = strstr(*path, ".so.");
        if (suffix && !g_str_has_prefix(wanted, suffix + strlen(".so.")))
            continue;
        g_autofree char *version = library_version(*path, NULL);
        if (g_strcmp0(version, wanted) == 0)
            found = g_strdup(*path);
    }
    return found;
}

bool is_framework_library(const char *path) {
    return g_regex_match_simple("(^|/)lib(torch|tensorflow|openvino)[^/]*\\.so[^/]*$", path, 0, 0);
}

#define FRAMEWORK_ADVICE                                                                           \
    "has a oneDNN of its own linked in, which qbench cannot load. Run your program with "          \
    "ONEDNN_VERBOSE=1: the log's header names the version and the runtime. Get a separate build "  \
    "of that with "                                                                                \
    "`scripts/get-onednn VERSION[-threadpool]`, and give it and the log to `qbench ab --log=FILE`"

/* A Python environment may hold a libdnnl.so too, which is not the one that its framework runs. */
static char *library_in_environment(const char *folder, GError **error) {
    g_autoptr(GPtrArray) frameworks = g_ptr_array_new_with_free_func(g_free);
    add_matches(frameworks, folder,
                "/{,lib/python*/site-packages/}{,torch/,tensorflow/,openvino/}"
                "{,lib/,libs/,lib/openvino-*/,runtime/lib/intel64/}"
                "lib{torch_cpu,tensorflow*,openvino_intel_cpu_plugin}.so*");
    if (frameworks->len == 0)
        return library_in(folder, error);
    g_autoptr(GPtrArray) separate = g_ptr_array_new_with_free_func(g_free);
    add_matches(separate, folder, IN_A_PREFIX);
    error_set(error, "%s " FRAMEWORK_ADVICE "%s%s", (const char *)frameworks->pdata[0],
              separate->len ? ". To test the separate library there all the same, give " : "",
              separate->len ? (const char *)separate->pdata[0] : "");
    return NULL;
}

char *find_library(const char *choice, GError **error) {
    char *found = NULL;
    if (!*choice) {
        g_auto(GStrv) known = known_libraries();
        if (!(found = g_strdup(known[0])))
            error_set(error,
                      "no oneDNN library was found; install libdnnl-dev, or give --onednn=PREFIX");
    } else if (is_framework_library(choice)) {
        error_set(error, "%s " FRAMEWORK_ADVICE, choice);
    } else if (g_file_test(choice, G_FILE_TEST_IS_REGULAR)) {
        found = g_canonicalize_filename(choice, NULL);
    } else if (g_file_test(choice, G_FILE_TEST_IS_DIR)) {
        found = library_in_environment(choice, error);
    } else if (!g_regex_match_simple("^[0-9.]+(-threadpool|-tbb)?$", choice, 0, 0)) {
        error_set(error,
                  "%s: no such file or folder; give an install prefix of oneDNN, a library "
                  "file, or a version that `qbench --version` lists",
                  choice);
    } else if (!(found = library_of_version(choice)) && g_str_has_suffix(choice, "-tbb")) {
        error_set(error, "oneDNN %s is not installed; give its install prefix", choice);
    } else if (!found) {
        error_set(error,
                  "oneDNN %s is not installed; `scripts/get-onednn %s` fetches it, or give "
                  "its install prefix",
                  choice, choice);
    }
    return found;
}
