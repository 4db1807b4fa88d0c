/* Measures how long this process's threads waited in the run queue while others had the CPUs. Such
 * time is the machine's fault and is taken out of mean times. Time that a library spends sleeping
 * or spinning is not counted here, so it stays in. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct {
    int64_t waited_ns; /* summed over all threads, as of the last reading */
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
