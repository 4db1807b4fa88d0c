/* The supervisor's handle on a worker: a queue of jobs that outlives any one process. A crash or a
 * time-out becomes an outcome, and a new process takes over the jobs that were waiting. */
#pragma once

#include "harness/run/target.h"

typedef struct worker worker;

/* The most jobs that a caller should submit ahead of their outcomes. */
enum { MAX_PENDING = 256 };

/* Returns once the backend is open. */
worker *worker_start(const target *t, GError **error);
void worker_stop(worker *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(worker, worker_stop)

/* The same in separate steps, so that several workers can start or exit at once. worker_await()
 * launches the process if that is still to do, and worker_collect() does both. */
worker *worker_new(const target *t);
bool worker_launch(worker *w, GError **error);
bool worker_await(worker *w, GError **error);
void worker_ask_to_exit(worker *w);

/* Starts and stops a worker on each target from the index `first` on, so that a bad one, such as an
 * ISA late in a list, is refused before any problem runs. */
bool probe_targets(const GArray *targets, guint first, GError **error);

const qb_identity *worker_identity(const worker *w);
const backend_info *worker_backend_info(const worker *w);

void worker_submit(worker *w, const job *j);

/* Waits for the outcome of the oldest pending job. False if a signal asked qbench to end (see
 * interrupt.h), or if no new process could be started. */
bool worker_collect(worker *w, outcome *o, GError **error);

/* worker_submit() and then worker_collect(), for a worker with no pending job. */
bool worker_do(worker *w, const job *j, outcome *o, GError **error);

/* Suspends an idle worker with SIGSTOP, so that its threads cannot spin, and waits until it has
 * stopped. */
void worker_pause(worker *w);
void worker_resume(worker *w);
