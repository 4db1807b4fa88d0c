/* A backend that computes nothing, and names its kernel by the CPUs of its threads, as in "0 1".
 * A thread that may run on several shows as "*". THREADS_DEED makes it do more:
 *
 *   moves-in-open, moves-in-execute   it puts all threads of its team on the first one's CPU
 *   starts-default, starts-inheriting it starts a thread, with the default attributes or with the
 *                                     caller's CPUs, and adds that thread to the name */
#include "qbench/backend.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 8 };

/* tests/tbb/libdnnl.cpp has this. It calls visit() on each of TBB's threads, and counts them. */
int tbb_team(void (*visit)(void *data, int index), void *data) __attribute__((weak));

static bool does(const char *deed) {
    const char *chosen = getenv("THREADS_DEED");
    return chosen && strcmp(chosen, deed) == 0;
}

static void move_team(void) {
    const char *places = getenv("OMP_PLACES");
    cpu_set_t first;
    CPU_ZERO(&first);
    CPU_SET(places ? strtoul(places + 1, NULL, 10) : (size_t)sched_getcpu(), &first);
#pragma omp parallel
    sched_setaffinity(0, sizeof first, &first);
}

static qb_status open_backend(const char *isa, void **backend, qb_identity *id, qb_text *reason) {
    (void)isa, (void)backend, (void)reason;
    *id = (qb_identity){.name = {"threads"}, .version = {"1"}, .follows_openmp = true};
    if (does("moves-in-open"))
        move_team();
    return QB_OK;
}

static void note_cpus(void *sets, int index) {
    sched_getaffinity(0, sizeof(cpu_set_t), (cpu_set_t *)sets + index);
}

static int openmp_team(cpu_set_t *sets) {
    int count = 0;
#pragma omp parallel reduction(+ : count)
    note_cpus(sets, omp_get_thread_num()), count++;
    return count;
}

static void *idle(void *unused) {
    pause();
    return unused;
}

static void start_thread(cpu_set_t *set) {
    pthread_t thread;
    pthread_attr_t plain;
    pthread_attr_init(&plain);
    pthread_create(&thread, does("starts-default") ? NULL : &plain, idle, NULL);
    pthread_getaffinity_np(thread, sizeof *set, set);
    pthread_detach(thread);
}

static qb_status create(void *backend, const qb_op *op, void **kernel, qb_text *answer) {
    (void)backend, (void)op, (void)kernel;
    cpu_set_t sets[MAX_THREADS + 1];
    if (omp_get_max_threads() > MAX_THREADS)
        return QB_UNSUPPORTED;
    int count = tbb_team ? tbb_team(note_cpus, sets) : openmp_team(sets);
    if (does("starts-default") || does("starts-inheriting"))
        start_thread(&sets[count++]);
    char *end = answer->text;
    for (int i = 0; i < count; i++) {
        size_t cpu = 0;
        while (!CPU_ISSET(cpu, &sets[i]))
            cpu++;
        end += CPU_COUNT(&sets[i]) > 1 ? sprintf(end, "* ") : sprintf(end, "%zu ", cpu);
    }
    end[-1] = '\0';
    return QB_OK;
}

static qb_status execute(void *kernel, qb_text *reason) {
    (void)kernel, (void)reason;
    if (does("moves-in-execute"))
        move_team();
    return QB_OK;
}

static void destroy(void *kernel) { (void)kernel; }

const qb_backend qbench_backend = {
    QB_BACKEND_VERSION, open_backend, create, NULL, execute, destroy, NULL};
