/* Finds out how much memory a worker could use. */
#include "harness/timing/machine.h"

#include <math.h>
#include <sys/resource.h>

/* The number that follows `key` at the start of a line of the file, or else `absent`. */
static double number_in(const char *folder, const char *name, const char *key, double absent) {
    g_auto(GStrv) lines = read_kernel_file(folder, name);
    for (char **line = lines; *line; line++) {
        char *end = NULL;
        double number =
            g_str_has_prefix(*line, key) ? g_ascii_strtod(*line + strlen(key), &end) : 0;
        if (end && end > *line + strlen(key))
            return number;
    }
    return absent;
}

double cgroup_memory_left(const char *folder) {
    static const struct {
        const char *limit, *usage, *inactive_cache, *active_cache;
    } versions[] = {{"memory.max", "memory.current", "inactive_file", "active_file"},
                    {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file",
                     "total_active_file"}};
    for (size_t v = 0; v < G_N_ELEMENTS(versions); v++) {
        double limit = number_in(folder, versions[v].limit, "", INFINITY);
        /* cgroup v1 writes "no limit" as a number just below 2^63. */
        if (limit < 0x1p62)
            return limit - number_in(folder, versions[v].usage, "", 0) +
                   number_in(folder, "memory.stat", versions[v].inactive_cache, 0) +
                   number_in(folder, "memory.stat", versions[v].active_cache, 0);
    }
    return INFINITY;
}

double available_memory(void) {
    struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    double available = 1024 * number_in("/proc", "meminfo", "MemAvailable:", INFINITY);
    return fmin(fmin(available, (double)address_space.rlim_cur),
                min_cgroup_limit("/proc/self/cgroup", "/sys/fs/cgroup", cgroup_memory_left));
}
