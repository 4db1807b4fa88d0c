/* Finds the limits on the CPU time and memory of a worker. Cgroups may be of version 1 or 2. */
#include "harness/timing/machine.h"

#include "harness/base/text.h"

#include <math.h>
#include <sys/resource.h>

GStrv read_kernel_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    return split(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n");
}

/* The smallest limit that `limit_of` reads from the folder of any cgroup that the process is in. */
static double min_cgroup_limit(const char *memberships, const char *root,
                               double (*limit_of)(const char *folder)) {
    double least = INFINITY;
    g_auto(GStrv) lines = read_kernel_file(memberships, NULL);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3); /* ID:CONTROLLERS:PATH */
        if (g_strv_length(parts) < 3)
            continue;
        /* The limits of all ancestor groups apply too. Inside a container, only the root folder of
         * the hierarchy may exist. */
        for (char *slash = strchr(parts[2], '\0'); slash; slash = strrchr(parts[2], '/')) {
            *slash = '\0';
            g_autofree char *folder = g_build_filename(root, parts[1], parts[2], NULL);
            least = fmin(least, limit_of(folder));
        }
    }
    return least;
}

/* In CPUs. cgroup v2 has "QUOTA PERIOD" in one file, and v1 has a file for each. */
static double quota_of_group(const char *folder) {
    g_auto(GStrv) both = read_kernel_file(folder, "cpu.max");
    g_auto(GStrv) quota = read_kernel_file(folder, "cpu.cfs_quota_us");
    g_auto(GStrv) period = read_kernel_file(folder, "cpu.cfs_period_us");
    double cpus = 0;
    if (*both) {
        char *rest;
        cpus = g_ascii_strtod(*both, &rest);
        cpus /= g_ascii_strtod(rest, NULL);
    } else if (*quota && *period) {
        cpus = g_ascii_strtod(*quota, NULL) / g_ascii_strtod(*period, NULL);
    }
    return cpus > 0 ? cpus : INFINITY;
}

double cgroup_cpu_quota(const char *memberships, const char *root) {
    return min_cgroup_limit(memberships, root, quota_of_group);
}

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
