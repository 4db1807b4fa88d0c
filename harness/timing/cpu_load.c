/* Warns before a timed run if the machine has too few CPUs, or other processes keep them busy; and
 * measures that load over a longer time. */
#include "harness/timing/machine.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <sys/times.h>

/* How long CPU use is sampled. The kernel counts it in ticks of 10 ms, so this is ten ticks. */
enum { WATCH_MICROSECONDS = 100000 };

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

typedef struct {
    double busy, all;
    long runnable;
} cpu_times;

static cpu_times read_cpu_times(const cpu_set_t *allowed) {
    enum { IDLE = 3, IO_WAIT = 4, STOLEN = 7 };
    cpu_times sum = {0};
    g_auto(GStrv) lines = read_kernel_file("/proc", "stat");
    for (char **line = lines; *line; line++) {
        char *next = *line;
        if (g_str_has_prefix(next, "procs_running"))
            sum.runnable = strtol(next + strlen("procs_running"), NULL, 10);
        if (!g_str_has_prefix(next, "cpu") || !g_ascii_isdigit(next[3]))
            continue;
        size_t cpu = strtoul(next + 3, &next, 10);
        for (int column = 0; column <= STOLEN && CPU_ISSET(cpu, allowed); column++) {
            double ticks = g_ascii_strtod(next, &next);
            sum.all += ticks;
            sum.busy += column == IDLE || column == IO_WAIT ? 0 : ticks;
        }
    }
    return sum;
}

/* How many of the allowed CPUs other processes keep busy. If this process is the only runnable one,
 * the answer is 0 without the wait. */
static double busy_cpus(const cpu_set_t *allowed) {
    cpu_times before = read_cpu_times(allowed);
    if (before.runnable <= 1)
        return 0;
    g_usleep(WATCH_MICROSECONDS);
    cpu_times after = read_cpu_times(allowed);
    return CPU_COUNT(allowed) * (after.busy - before.busy) / fmax(after.all - before.all, 1);
}

cpu_ticks cpu_ticks_now(void) {
    cpu_set_t allowed = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    cpu_times machine = read_cpu_times(&allowed);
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
