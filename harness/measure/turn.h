#pragma once

#include "harness/measure/timing.h"

enum { MOST_BATCHES_A_TURN = 32 };

/* One of ab's turns: that many batches, and more until `least_ns` have passed. `*calls` is the size
 * of a batch, and becomes the number of calls made. It sets `time_us` to a typical call's time, and
 * `mean_us`. False if a call failed. */
bool time_turn(const stopwatch *s, int batches, int64_t least_ns, int64_t *calls,
               figures *measured);
