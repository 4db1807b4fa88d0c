/* The parts of the program qbench-worker. Its state is an open backend, and one problem with its
 * kernel and its tensors. */
#pragma once

#include "harness/known/known.h"
#include "harness/problem/plan.h"
#include "harness/worker/protocol.h"

typedef struct {
    const qb_backend *backend;
    void *opened; /* the handle from the backend's open() */
    qb_identity identity;
    known_issues *known;
    activity *activity;

    problem problem, defaults;
    plan plan;
    tensor_buffers tensors;
    GHashTable *layouts; /* see may_share_cached_kernel() */
    bool has_kernel;
    void *kernel;
    const buffer *eviction;

    outcome *outcome;                /* of the current job */
    GString *reason, *known_details; /* the details describe what known issues explain */
    /* A known issue expected a crash or a hang in some implementation that this job has created. */
    bool may_be_damaged;
} worker_state;

/* The steps of a job. When one returns false, it has set the outcome's status and reason. */

/* Creates the kernel for the job's problem, with the first implementation that passes the filters
 * of the job and of the problem. */
bool state_create(worker_state *w, const job *j);
bool state_fill(worker_state *w, int pass, data_kind kind);
bool state_execute(worker_state *w);

/* These three end the job, and return false. An error from the backend may be a known issue. */
bool state_end(worker_state *w, status s, const char *reason);
bool state_backend_failed(worker_state *w, qb_status answer, const qb_text *reason);
bool state_out_of_memory(worker_state *w);

/* Records what the worker is about to do, for the report of a crash or a time-out. */
void state_stage(worker_state *w, const char *stage);

/* Destroys the kernel, if there is one. */
void state_clear(worker_state *w);

/* Does one job. Returns how many bytes of the outcome to send. */
size_t do_job(worker_state *w, const job *j, outcome *o);

/* Loads the oneDNN library, if the setup names one, and then the backend's module. Both stay
 * loaded. `files` receives the paths of the code under test, in the form of backend_info.files. */
const qb_backend *load_backend(const setup *s, GString *files, GError **error);

/* Returns true in each child, which then does the jobs. The parent forks the next child when one
 * exits for a restart or dies in a job; in the latter case it sends the job's outcome first. When a
 * child ends in any other way, the parent returns false with that child's wait status. */
bool run_fork_server(activity *page, int *wait_status);

/* Records the plan's layouts in `seen`, a hash table with direct keys. True if the primitive cache
 * could mistake one of them for a different layout that was recorded earlier. */
bool may_share_cached_kernel(GHashTable *seen, const plan *pl);
