/* Reads each thread's waits from its schedstat file, and each CPU's times from /proc/stat. */
#include "harness/timing/load.h"

#include "harness/timing/machine.h"

#include <sched.h>
#include <stdio.h>
#include <sys/times.h>
#include <unistd.h>

/* A table that maps a number, that of a thread or of a CPU, to a counter. */
static GHashTable *counters_new(void) { return g_hash_table_new_full(NULL, NULL, NULL, g_free); }

static void keep_counter(GHashTable *counters, size_t owner, double value) {
    g_hash_table_insert(counters, GSIZE_TO_POINTER(owner), g_memdup2(&value, sizeof value));
}

/* The nanoseconds that each thread has waited. Its file holds the time that it ran, and then that.
 */
static GHashTable *read_waits(const char *proc) {
    GHashTable *waits = counters_new();
    g_autofree char *tasks = g_build_filename(proc, "self", "task", NULL);
    g_autoptr(GDir) threads = g_dir_open(tasks, 0, NULL);
    for (const char *name; threads && (name = g_dir_read_name(threads));) {
        g_autofree char *folder = g_build_filename(tasks, name, NULL);
        g_auto(GStrv) lines = read_kernel_file(folder, "schedstat");
        if (*lines)
            keep_counter(waits, strtoul(name, NULL, 10),
                         g_ascii_strtod(strchrnul(*lines, ' '), NULL));
    }
    return waits;
}

typedef struct {
    double busy, all; /* in ticks */
    long runnable;    /* threads, on the whole machine */
} cpu_times;

/* Adds up the times of these CPUs. `stolen`, unless NULL, receives the ticks that the host of a
 * virtual machine took from each. */
static cpu_times read_cpu_times(const char *proc, const cpu_set_t *cpus, GHashTable *stolen) {
    enum { IDLE = 3, IO_WAIT = 4, STOLEN = 7 };
    cpu_times sum = {0};
    g_auto(GStrv) lines = read_kernel_file(proc, "stat");
    for (char **line = lines; *line; line++) {
        char *next = *line;
        if (g_str_has_prefix(next, "procs_running"))
            sum.runnable = strtol(next + strlen("procs_running"), NULL, 10);
        if (!g_str_has_prefix(next, "cpu") || !g_ascii_isdigit(next[3]))
            continue;
        size_t cpu = strtoul(next + 3, &next, 10);
        for (int column = 0; column <= STOLEN && CPU_ISSET(cpu, cpus); column++) {
            double ticks = g_ascii_strtod(next, &next);
            sum.all += ticks;
            sum.busy += column == IDLE || column == IO_WAIT ? 0 : ticks;
            if (column == STOLEN && stolen)
                keep_counter(stolen, cpu, ticks);
        }
    }
    return sum;
}

struct load_reading {
    GHashTable *waited_ns, *stolen_ticks;
};

load_reading *load_read(const char *proc) {
    load_reading *r = g_new(load_reading, 1);
    *r = (load_reading){read_waits(proc), counters_new()};
    cpu_set_t used = {0}, allowed;
    g_autoptr(GList) threads = g_hash_table_get_keys(r->waited_ns);
    for (const GList *thread = threads; thread; thread = thread->next)
        if (sched_getaffinity(GPOINTER_TO_INT(thread->data), sizeof allowed, &allowed) == 0)
            CPU_OR(&used, &used, &allowed);
    read_cpu_times(proc, &used, r->stolen_ticks);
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

wait_clock wait_clock_start(void) {
    wait_clock clock = {0};
    g_autoptr(GHashTable) waits = read_waits("/proc");
    g_autoptr(GList) values = g_hash_table_get_values(waits);
    for (const GList *value = values; value; value = value->next)
        clock.waited_ns += *(double *)value->data;
    return clock;
}

double waiting_share(wait_clock *clock, double ns) {
    /* A preempted thread waits for a whole time slice, which is longer than this. So a shorter
     * batch cannot have waited, and the files need not be read. */
    enum { MIN_WAIT_NS = 600000 };
    if (ns < MIN_WAIT_NS)
        return 0;
    double before = clock->waited_ns;
    *clock = wait_clock_start();
    return CLAMP((clock->waited_ns - before) / ns, 0, 1);
}

/* How many of the allowed CPUs other processes keep busy. If this process is the only runnable one,
 * the answer is 0 without the wait. */
static double busy_cpus(const cpu_set_t *allowed) {
    /* The kernel counts CPU use in ticks of 10 ms, so this is ten ticks. */
    enum { WATCH_MICROSECONDS = 100000 };
    cpu_times before = read_cpu_times("/proc", allowed, NULL);
    if (before.runnable <= 1)
        return 0;
    g_usleep(WATCH_MICROSECONDS);
    cpu_times after = read_cpu_times("/proc", allowed, NULL);
    return CPU_COUNT(allowed) * (after.busy - before.busy) / fmax(after.all - before.all, 1);
}

cpu_ticks cpu_ticks_now(void) {
    cpu_set_t allowed = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    cpu_times machine = read_cpu_times("/proc", &allowed, NULL);
    struct tms own;
    times(&own);
    return (cpu_ticks){machine.all, machine.busy - (double)(own.tms_utime + own.tms_stime +
                                                            own.tms_cutime + own.tms_cstime)};
}

double others_pct_since(cpu_ticks before) {
    cpu_ticks now = cpu_ticks_now();
    return CLAMP(100 * (now.others - before.others) / fmax(now.all - before.all, 1), 0, 100);
}

void machine_warn(int threads) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    int cpus = CPU_COUNT(&allowed);
    double quota = cgroup_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    if (threads > fmin(cpus, quota))
        fprintf(stderr,
                "qbench: warning: the machine is oversubscribed: %d threads on %.3g CPUs%s; "
                "lower --threads\n",
                threads, fmin(cpus, quota), quota < cpus ? " (the cgroup's quota)" : "");
    double busy = busy_cpus(&allowed);
    if (busy > fmax(0.5, (cpus - threads) / 2.0))
        fprintf(stderr,
                "qbench: warning: the machine is busy: other processes use %.1f of %d CPUs, so "
                "timings will be noisy\n",
                busy, cpus);
}
