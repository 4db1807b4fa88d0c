/* The parts of the program qbench-worker. Its state is an open backend, and one problem with its
 * kernel and its tensors. */
#pragma once

#include "harness/known/known.h"
#include "harness/problem/plan.h"
#include "harness/worker/caller_state.h"
#include "harness/worker/protocol.h"
#include "harness/worker/runtime.h"

enum { MAX_JUDGED = 16 };

typedef struct {
    const qb_backend *backend;
    void *opened; /* the handle from the backend's open() */
    qb_identity identity;
    known_issues *known;
    activity *activity;
    int threads;                 /* of the run */
    caller_state caller;         /* what every call of the backend must leave */
    const char *changed_by_open; /* the setting that loading the backend changed, or NULL */
    pinning pinning;
    arena_runner *run_in_arena; /* NULL unless the library runs on TBB */

    problem problem, defaults;
    plan plan;
    tensor_buffers tensors;
    GHashTable *layouts; /* see may_share_cached_kernel() */
    GHashTable *kinds;   /* see is_first_of_its_kind() in check.c */
    bool has_kernel;
    void *kernel;
    const buffer *eviction;
    /* The keys of the kernel's latest results that have been judged: see result_key(). */
    uint64_t judged[MAX_JUDGED];
    int judged_count;

    outcome *outcome;                /* of the current job */
    check_totals found;              /* in the current job; its reports are the next two */
    GString *reason, *known_details; /* the details describe what known issues explain */
    /* A known issue expected a crash or a hang in some implementation that this job has created. */
    bool may_be_damaged;
    bool must_exit; /* without cleaning up, as its last outcome said needs_restart */
} worker_state;

/* Whether the library has fallen back to one of its own slow, general implementations. */
static inline bool uses_reference_implementation(const worker_state *w) {
    return strstr(w->outcome->impl.text, "ref");
}

/* The steps of a job. When one returns false, the job is over: the step has set the outcome's
 * status and reason, or added a fault to `found`. */

/* Creates the kernel for the job's problem, with the first implementation that passes the filters
 * of the job and of the problem. */
bool state_create(worker_state *w, const job *j);
bool state_fill(worker_state *w, filling how);
bool state_execute(worker_state *w);

/* To follow each call of the backend, or each series of them. A change to the caller's state is a
 * fault of the current stage, and is undone. */
bool state_after_call(worker_state *w, qb_status answer, const qb_text *reason);

/* The same for OpenMP's other threads, which take too long to wake after every call. */
bool state_check_pool(worker_state *w);

/* In check.c. Executes the kernel on several sets of data and in several placements, and judges
 * each result. */
bool check_kernel(worker_state *w, const job *j);

/* Judges the kernel's latest result. It needs no reference if the same data gave the same bytes
 * before. `occasion` is that of check_totals. */
bool judge_result(worker_state *w, const char *occasion);

/* A hash of a result, and of the pass that it belongs to. */
uint64_t result_key(const tensor_buffers *tensors);
bool was_judged(const worker_state *w, uint64_t key);
void count_as_judged(worker_state *w, uint64_t key);

/* In stress.c: the checks of a problem with `stress`, after those of check_kernel(). */
bool stress_kernel(worker_state *w);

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
 * loaded. It fills in the files and the runtime of `info`. It may start the worker over, as
 * runtime.h explains. */
bool load_backend(worker_state *w, const setup *s, backend_info *info, GError **error);

/* Returns true in each child, which then does the jobs. The parent forks the next child when one
 * exits for a restart or dies in a job; in the latter case it sends the job's outcome first. When a
 * child ends in any other way, the parent returns false with that child's wait status. */
bool run_fork_server(activity *page, int *wait_status);

/* Records the plan's layouts in `seen`, a hash table with direct keys. True if the primitive cache
 * could mistake one of them for a different layout that was recorded earlier. */
bool may_share_cached_kernel(GHashTable *seen, const plan *pl);
