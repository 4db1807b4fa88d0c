/* What a worker has on hand: an open backend, and one problem with its kernel and its tensors. */
#pragma once

#include "harness/known/known.h"
#include "harness/worker/protocol.h"

typedef struct {
    const qb_backend *backend;
    void *opened; /* what its open() gave */
    qb_identity identity;
    known_issues *known;
    progress *progress;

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
bool bench_create(worker_state *b, const job *j);
bool bench_fill(worker_state *b, int pass, data_kind kind);
bool bench_execute(worker_state *b);

/* Both return false. An error of the backend's may be a known issue. */
bool bench_end(worker_state *b, status s, const char *reason);
bool bench_backend_failed(worker_state *b, qb_status answer, const qb_text *reason);

bool bench_out_of_memory(worker_state *b);

/* Says what is going on, in case it never ends. */
void bench_stage(worker_state *b, const char *stage);

void bench_clear(worker_state *b);
