/* Sets and checks the affinity of the worker's threads. */
#include "harness/worker/pinning.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void pinning_read(pinning *p) {
    p->count = 0;
    for (char *next = getenv("OMP_PLACES");
         next && (next = strchr(next, '{')) && p->count < CPU_SETSIZE;)
        p->cpus[p->count++] = (int)strtol(next + 1, &next, 10);
}

static cpu_set_t set_of(const int *cpus, int count) {
    cpu_set_t set;
    CPU_ZERO(&set);
    for (int i = 0; i < count; i++)
        CPU_SET((size_t)cpus[i], &set);
    return set;
}

void pinning_widen(const pinning *p) {
    cpu_set_t all = set_of(p->cpus, p->count);
    pthread_attr_t defaults;
    if (p->count == 0 || pthread_getattr_default_np(&defaults) != 0)
        return;
    sched_setaffinity(0, sizeof all, &all);
    pthread_attr_setaffinity_np(&defaults, sizeof all, &all);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

/* Thread 0 is the caller. */
static bool is_pinned(pid_t thread, int cpu) {
    cpu_set_t found, wanted = set_of(&cpu, 1);
    return sched_getaffinity(thread, sizeof found, &found) == 0 && CPU_EQUAL(&found, &wanted);
}

void pinning_apply(const pinning *p, int index) {
    if (p->count == 0)
        return;
    cpu_set_t one = set_of(&p->cpus[index % p->count], 1);
    sched_setaffinity(0, sizeof one, &one);
}

bool pinning_check_team(const pinning *p, GError **error) {
    int placed = 0;
    if (p->count == 0)
        return true;
#pragma omp parallel num_threads(p->count) reduction(+ : placed)
    placed += is_pinned(0, p->cpus[omp_get_thread_num()]);
    return placed == p->count ||
           fail(error,
                "only %d of %d threads are on the CPUs that qbench pinned them to (%s), so times "
                "would mislead; keep the code under test from moving them, or run with --pin=false",
                placed, p->count, getenv("OMP_PLACES"));
}

bool pinning_check_others(const pinning *p, GError **error) {
    g_autoptr(GDir) threads = p->count > 1 ? g_dir_open("/proc/self/task", 0, NULL) : NULL;
    int crowded = 0;
    for (const char *id; threads && (id = g_dir_read_name(threads));)
        crowded += is_pinned((pid_t)strtol(id, NULL, 10), p->cpus[0]);
    return crowded < MAX(p->count, 2) ||
           fail(error,
                "%d threads are confined to CPU %d, so times would mislead; link OpenMP "
                "dynamically, start other threads in the backend's open(), or run with --pin=false",
                crowded, p->cpus[0]);
}
