/* Reads each thread's waits from schedstat, and each CPU's stolen time from /proc/stat. */
#include "harness/timing/load.h"

#include "harness/timing/machine.h"

#include <math.h>
#include <sched.h>
#include <unistd.h>

/* Both tables map a number, that of a thread or of a CPU, to a counter. */
struct load_reading {
    GHashTable *waited_ns, *stolen_ticks;
};

/* Stores the number that is the line's word at `index`, counted from 0. */
static void keep_counter(GHashTable *counters, size_t owner, char *line, int index) {
    double value = 0;
    for (int i = 0; i <= index; i++)
        value = g_ascii_strtod(line, &line);
    g_hash_table_insert(counters, GSIZE_TO_POINTER(owner), g_memdup2(&value, sizeof value));
}

load_reading *load_read(const char *proc) {
    enum { WAITED = 1, STOLEN = 8 };
    load_reading *r = g_new(load_reading, 1);
    *r = (load_reading){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                        g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    cpu_set_t used = {0}, allowed;
    g_autofree char *tasks = g_build_filename(proc, "self", "task", NULL);
    g_autoptr(GDir) threads = g_dir_open(tasks, 0, NULL);
    for (const char *name; threads && (name = g_dir_read_name(threads));) {
        size_t thread = strtoul(name, NULL, 10);
        g_autofree char *folder = g_build_filename(tasks, name, NULL);
        g_auto(GStrv) lines = read_kernel_file(folder, "schedstat");
        if (*lines)
            keep_counter(r->waited_ns, thread, *lines, WAITED);
        if (sched_getaffinity((pid_t)thread, sizeof allowed, &allowed) == 0)
            CPU_OR(&used, &used, &allowed);
    }
    g_auto(GStrv) lines = read_kernel_file(proc, "stat");
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "cpu") || !g_ascii_isdigit((*line)[3]))
            continue;
        size_t cpu = strtoul(*line + 3, NULL, 10);
        if (CPU_ISSET(cpu, &used))
            keep_counter(r->stolen_ticks, cpu, *line + 3, STOLEN);
    }
    return r;
}

void load_reading_free(load_reading *r) {
    g_hash_table_unref(r->waited_ns);
    g_hash_table_unref(r->stolen_ticks);
    g_free(r);
}

/* NAN if the readings have no counter in common. */
static double largest_growth(GHashTable *before, GHashTable *after) {
    double largest = NAN;
    GHashTableIter each;
    g_hash_table_iter_init(&each, after);
    for (gpointer owner, now; g_hash_table_iter_next(&each, &owner, &now);) {
        const double *then = g_hash_table_lookup(before, owner);
        largest = then ? fmax(largest, *(double *)now - *then) : largest;
    }
    return largest;
}

/* A counter of ticks can advance by one after next to no time, and one tick is half of a usual
 * timing. So only the further ticks count. */
double load_between(const load_reading *before, const load_reading *after, double ns) {
    double ticks = fmax(largest_growth(before->stolen_ticks, after->stolen_ticks) - 1, 0);
    double lost_ns = largest_growth(before->waited_ns, after->waited_ns) +
                     ticks * 1e9 / (double)sysconf(_SC_CLK_TCK);
    return lost_ns > ns ? 100 : 100 * lost_ns / ns;
}
