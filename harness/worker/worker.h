/* What a worker has on hand: an open backend, and one problem with its kernel and its tensors. */
#pragma once

#include "harness/known/known.h"
#include "harness/problem/plan.h"
#include "harness/worker/protocol.h"

typedef struct {
    const qb_backend *backend;
    void *opened; /* what its open() gave */
    qb_identity identity;
    known_issues *known;
    activity *activity;

    problem problem, defaults;
    plan plan;
    tensor_buffers tensors;
    GHashTable *layouts; /* see layout_history.h */
    bool has_kernel;
    void *kernel;
    const buffer *eviction;

    outcome *outcome; /* of the job in hand */
    GString *reason, *known_details;
    bool may_be_damaged; /* by a known issue, in any implementation that the job has met */
} worker_state;

/* Where one of these is false, the outcome has its status and its reason. */

/* Creates the kernel of the job's problem, in the first implementation that the job allows. */
bool state_create(worker_state *w, const job *j);
bool state_fill(worker_state *w, int pass, data_kind kind);
bool state_execute(worker_state *w);

/* Both return false. An error of the backend's may be a known issue. */
bool state_end(worker_state *w, status s, const char *reason);
bool state_backend_failed(worker_state *w, qb_status answer, const qb_text *reason);

bool state_out_of_memory(worker_state *w);

/* Says what is going on, in case it never ends. */
void state_stage(worker_state *w, const char *stage);

void state_clear(worker_state *w);

/* Returns how many bytes of the outcome to send. */
size_t do_job(worker_state *w, const job *j, outcome *o);

/* Loads the oneDNN library, if there is one, and then the backend's module. Both stay loaded.
 * `files` gets the paths of the code under test, as a greeting has them. */
const qb_backend *load_backend(const setup *s, GString *files, GError **error);

/* True in each child. It answers for a child that dies in a job, and makes another, as it does for
 * one that retires. False, with the child's wait status, after any other ending. */
bool run_fork_server(activity *page, int *wait_status);

/* Notes the plan's layouts in `seen`, a table of direct keys. True if one has such a twin there. */
bool may_share_cached_kernel(GHashTable *seen, const plan *pl);
