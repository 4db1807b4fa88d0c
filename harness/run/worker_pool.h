/* The workers of one target, and the choice of which of them run a problem.
 *
 * oneDNN's primitive cache may give a problem the kernel of an earlier one. That can hide a defect,
 * and it can cause one. So a problem is checked with the cache on, as a program would run it, and
 * again with the cache off wherever the cache may have mattered. Times are taken with the cache
 * off. */
#pragma once

#include "harness/problem/list.h"
#include "harness/run/worker.h"

typedef struct worker_pool worker_pool;

typedef struct {
    const problem_list *problems;
    const job *job_template;   /* each job is a copy of this, with its own problem text */
    bool every_implementation; /* --impl=all: the caller will ask for each implementation */
    int jobs;                  /* how many workers may check at once; timing always uses one */
    bool is_short_of_memory;   /* there is no room for a second worker */
} workload;

/* Returns once the backend is open. */
worker_pool *pool_start(const workload *work, const target *t, GError **error);
void pool_stop(worker_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(worker_pool, pool_stop)

const backend_info *pool_backend_info(const worker_pool *pool);

/* Runs the problem at `index` of the list. Problems must be asked for in the list's order. If it
 * fails only after other problems, `earlier` receives their texts. */
bool pool_run(worker_pool *pool, size_t index, int implementation, outcome *o, GPtrArray *earlier,
              GError **error);
