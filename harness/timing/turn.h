/* Times one turn of `qbench ab`: a short series of batches on one side, while the other waits. */
#pragma once

#include "harness/timing/timing.h"

enum { MAX_BATCHES_PER_TURN = 32 };

/* How long a turn is. */
typedef struct {
    int64_t batches, calls; /* `calls` is the size of each batch */
    /* Further batches, which count only for the mean, run until this has passed. */
    int64_t least_ns;
    double quickest_us; /* the quickest call of earlier turns, or NAN */
} turn_spec;

/* Sets `time_us` to the time of a typical call, `mean_us` to the mean, and `calls` to the number of
 * calls made. False if a call failed. */
bool time_turn(const stopwatch *s, turn_spec turn, figures *measured, int64_t *calls);
