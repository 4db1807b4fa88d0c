/* How long this process's threads were ready to run while others had the CPUs. That time is the
 * machine's doing, whereas a library that sleeps or spins does not wait for a CPU. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct {
    int64_t waited_ns; /* by all threads together, when last read */
} wait_clock;

wait_clock wait_clock_start(void);

/* The share, from 0 to 1, of a batch that has just taken `ns` which was spent waiting. */
double waiting_share(wait_clock *clock, double ns);

/* What a call would have taken. Threads may wait at the same time, so their sum can be too much:
 * no call is put below the quickest that was seen. */
static inline double without_waiting(double ns, double share, double quickest_ns) {
    return fmax(ns * (1 - share), fmin(ns, quickest_ns));
}
