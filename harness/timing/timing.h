/* Times a kernel whose tensors are filled and bound. A batch is a series of calls that is timed as
 * a whole. The functions return false if a call of the kernel failed. */
#pragma once

#include "harness/data/fill.h"
#include "harness/problem/result.h"

/* What is to be timed. */
typedef struct {
    const qb_backend *backend;
    void *kernel;
    const tensor_buffers *tensors;
    const buffer *eviction; /* for --cold: read before each call to empty the caches; or NULL */
    qb_text *reason;        /* receives the backend's error message */
} stopwatch;

/* A buffer so large that reading it pushes everything else out of the caches. NULL if there is no
 * memory for it. */
const buffer *eviction_buffer(buffer_cache *memory);

/* Runs one batch, and sets `ns` to the mean time of a call. */
bool time_batch(const stopwatch *s, int64_t calls, double *ns);

/* Runs the kernel until its caches are warm, and sets `calls` to a batch size that is long enough
 * for the clock to measure well. */
bool warm_up(const stopwatch *s, int64_t *calls);

/* Warms up, times several batches, and sets the times, their spread, the load, GFLOP/s and GB/s. */
bool time_kernel(const stopwatch *s, figures *measured);
