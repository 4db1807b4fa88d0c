/* A thread-pool build of oneDNN starts no threads: the caller lends it some. */
#pragma once

#include "drivers/backends/onednn/api.h"

/* The object that the library's threadpool_interop functions take. NULL for other builds. */
void *thread_pool(void);

/* A stream that executes on the pool, if the library needs one. */
dnnl_status_t create_stream(dnnl_stream_t *stream, dnnl_engine_t engine);

/* A primitive is described without a stream, so the library must first be told how many threads to
 * plan for. It would otherwise count the machine's cores. */
void announce_threads(void);
