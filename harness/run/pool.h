/* The workers of one target, and which of them run a problem.
 *
 * oneDNN's cache of primitives can hide a problem's defect, by giving it the kernel of an earlier
 * one, and can cause one in the same way. So a problem is checked with the cache on, as a program
 * would run it, and wherever that may have mattered, again with it off. Times are taken with it
 * off.
 */
#pragma once

#include "harness/problem/list.h"
#include "harness/run/worker.h"

typedef struct worker_pool worker_pool;

typedef struct {
    const problem_list *problems;
    const job *job_template;   /* every job is this, with its own problem */
    bool every_implementation; /* each that the backend offers will be asked for */
    int jobs;                  /* workers that check at once; timing always takes one */
    bool is_short_of_memory;   /* the memory suffices for only one worker */
} workload;

/* Returns once the backend is open. */
worker_pool *pool_start(const workload *work, const target *t, GError **error);
void pool_stop(worker_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(worker_pool, pool_stop)

const backend_info *pool_backend_info(const worker_pool *pool);

/* Problems must be asked for in their order. `earlier` gets the texts of those that a failure
 * needs. */
bool pool_run(worker_pool *pool, size_t index, int implementation, outcome *o, GPtrArray *earlier,
              GError **error);
