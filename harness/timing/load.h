/* Measures how much of its CPU a timed thread lost to other work over a stretch of time: to other
 * processes, and in a virtual machine to the host. */
#pragma once

#include <glib.h>
#include <math.h>

/* Linux's counters of lost time, as they stood at one moment. */
typedef struct load_reading load_reading;

/* `proc` is where procfs is mounted. */
load_reading *load_read(const char *proc);
void load_reading_free(load_reading *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(load_reading, load_reading_free)

/* The percentage that was lost of the `ns` between two readings, or NAN if Linux does not count it.
 * It is that of the thread and the CPU that lost most, since the others wait for those. */
double load_between(const load_reading *before, const load_reading *after, double ns);

/* Counts how long this process's threads waited in the run queue while others had the CPUs. Such
 * time is the machine's fault and is taken out of mean times. Time that a library spends sleeping
 * or spinning is not counted here, so it stays in. */
typedef struct {
    double waited_ns; /* summed over all threads, as of the last reading */
} wait_clock;

wait_clock wait_clock_start(void);

/* Call it after a batch that took `ns`. Returns the fraction of that time, from 0 to 1, that was
 * spent waiting for a CPU. */
double waiting_share(wait_clock *clock, double ns);

/* The time that a call would have taken without the waits. Threads may wait at the same moment, so
 * `share` can be too large; the result therefore never drops below the quickest call seen. */
static inline double without_waiting(double ns, double share, double quickest_ns) {
    return fmax(ns * (1 - share), fmin(ns, quickest_ns));
}
