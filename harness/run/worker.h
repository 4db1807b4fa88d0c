/* The supervisor's hold on a worker process. A crash or a time-out becomes an outcome, and a new
 * process takes over the jobs that were waiting. */
#pragma once

#include "harness/run/target.h"

typedef struct worker worker;

/* The most jobs that may await their outcomes. */
enum { MAX_PENDING = 256 };

/* Returns once the backend is open. */
worker *worker_start(const target *t, GError **error);
void worker_stop(worker *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(worker, worker_stop)

/* The same in steps, so that several workers can start, or end, at once. Each step takes those
 * before it if they are still to do, and so does worker_collect(). */
worker *worker_new(const target *t);
bool worker_launch(worker *w, GError **error);
bool worker_await(worker *w, GError **error);
void worker_ask_to_exit(worker *w);

const qb_identity *worker_identity(const worker *w);
const backend_info *worker_backend_info(const worker *w);

void worker_submit(worker *w, const job *j);

/* The outcome of the oldest job. False if a signal asked qbench to end (see interrupt.h), or if no
 * new process could be started. */
bool worker_collect(worker *w, outcome *o, GError **error);

/* Both of those, for a worker with nothing pending. */
bool worker_do(worker *w, const job *j, outcome *o, GError **error);

/* Stops an idle worker, spinning threads and all, and returns once it has stopped. */
void worker_pause(worker *w);
void worker_resume(worker *w);
