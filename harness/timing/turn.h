#pragma once

#include "harness/timing/timing.h"

enum { MAX_BATCHES_PER_TURN = 32 };

/* One of ab's turns. */
typedef struct {
    int64_t batches, calls; /* `calls` is the size of a batch */
    int64_t least_ns;       /* more batches follow until this has passed */
    double quickest_us;     /* of a call in earlier turns, or NAN */
} turn_spec;

/* Sets `time_us` to a typical call's time, `mean_us`, and the number of calls made. False if a call
 * failed. */
bool time_turn(const stopwatch *s, turn_spec turn, figures *measured, int64_t *calls);
