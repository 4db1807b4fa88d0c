/* Measures the memory bandwidth of a plain memcpy, the yardstick for a kernel's GB/s. It starts
 * threads of its own, because OpenMP's would keep spinning afterwards and disturb the timings. */
#include "harness/timing/machine.h"

#include "harness/base/clock.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>

enum { ROUNDS = 4, MIN_BYTES = 64 << 20, MAX_BYTES = 512 << 20 };

/* One thread's part of the copy. */
typedef struct {
    char *memory;   /* the source, and then the destination */
    size_t size;    /* of the source, and of the destination */
    int cpu;        /* to pin the thread to, or -1 */
    gboolean fills; /* write the memory for the first time, instead of copying */
    int64_t started, ended;
} copy_part;

static gpointer run_part(gpointer data) {
    copy_part *s = data;
    if (s->cpu >= 0) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET((size_t)s->cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
    }
    s->started = now_ns();
    if (s->fills)
        memset(s->memory, 1, 2 * s->size);
    else
        memcpy(s->memory + s->size, s->memory, s->size);
    s->ended = now_ns();
    return NULL;
}

/* Runs all parts at once. Returns the nanoseconds from the first thread's start to the last one's
 * end, or NAN if a thread could not be started. */
static double run_round(copy_part *parts, int count, gboolean fills) {
    GThread **threads = g_new(GThread *, (size_t)count);
    for (int i = 0; i < count; i++) {
        parts[i].fills = fills;
        threads[i] = g_thread_try_new("copy", run_part, &parts[i], NULL);
    }
    int64_t started = INT64_MAX, ended = 0;
    int joined = 0;
    for (int i = 0; i < count; i++)
        if (threads[i]) {
            g_thread_join(threads[i]);
            started = MIN(started, parts[i].started);
            ended = MAX(ended, parts[i].ended);
            joined++;
        }
    g_free(threads);
    return joined == count ? (double)(ended - started) : NAN;
}

double machine_copy_gbps(int threads) {
    size_t size = (size_t)fmin(fmax(2 * machine_cache_bytes(), MIN_BYTES), MAX_BYTES);
    size_t each = size / (size_t)threads / 4096 * 4096;
    char *memory = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NAN;
    madvise(memory, 2 * size, MADV_HUGEPAGE); /* tensors use huge pages too */

    char places[4096], *next = places;
    machine_places(threads, places, sizeof places);
    g_autofree copy_part *parts = g_new(copy_part, (size_t)threads);
    for (int i = 0; i < threads; i++) {
        next = next ? strchr(next, '{') : NULL;
        parts[i] = (copy_part){memory + 2 * each * (size_t)i, each,
                               next ? (int)strtol(next + 1, &next, 10) : -1};
    }
    /* Each thread writes its pages first, so that the kernel places them in its own NUMA node. */
    double best = NAN;
    if (!isnan(run_round(parts, threads, TRUE)))
        for (int round = 0; round < ROUNDS; round++)
            best = fmin(best, run_round(parts, threads, FALSE));
    munmap(memory, 2 * size);
    return 2 * (double)each * threads / best;
}
