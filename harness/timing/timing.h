/* Times a kernel whose tensors are filled and bound. Each function is false if a call failed. */
#pragma once

#include "harness/data/fill.h"
#include "harness/problem/result.h"

typedef struct {
    const qb_backend *backend;
    void *kernel;
    const tensor_buffers *tensors;
    const buffer *eviction; /* read before each call, to empty the caches; or NULL */
    qb_text *reason;
} stopwatch;

/* Large enough to push all else out of the caches. NULL if there is no memory for it. */
const buffer *eviction_buffer(buffer_cache *memory);

/* The mean time of a call in a batch. */
bool time_batch(const stopwatch *s, int64_t calls, double *ns);

/* Also gives the size of a batch that is long enough for the clock. */
bool warm_up(const stopwatch *s, int64_t *calls);

/* Sets the times, their spread and the rates. */
bool time_kernel(const stopwatch *s, figures *measured);
