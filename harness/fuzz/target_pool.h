/* The fuzzer's workers: one for each target, started on demand. Only the most recently used are
 * kept alive. */
#pragma once

#include "harness/run/worker.h"

typedef struct target_pool target_pool;

/* One test of the fuzzer: a problem, and everything else that decides its outcome. */
typedef struct {
    char *text;
    guint target; /* an index into the pool */
    uint64_t data_seed;
    int impl_index; /* how many of the backend's implementations to skip */
} trial;

/* Takes ownership of the targets, which must be in rising order of ISA. */
target_pool *target_pool_new(GArray *targets);

/* A pool with the same targets, and workers of its own. */
target_pool *target_pool_copy(const target_pool *pool);

void target_pool_free(target_pool *pool);

const target *target_pool_target(const target_pool *pool, guint index);

/* Starts and stops a worker for each ISA, so that a bad library or ISA fails before any trial. */
bool target_pool_probe(target_pool *pool, GError **error);

/* Valid once the target has run a trial, and for target 0 once the pool has been probed. */
const backend_info *target_pool_backend_info(const target_pool *pool, guint index);

/* The index of a random target. It favours the best ISA, and few threads, since more threads than
 * cores only wait. */
guint target_pool_draw_target(const target_pool *pool, GRand *random);

/* Whether target `a` is easier to reproduce a failure on than `b`, and differs in just one respect:
 * it has fewer threads, or no cap on the ISA. */
bool target_pool_is_simpler(const target_pool *pool, guint a, guint b);

guint target_pool_size(const target_pool *pool);

enum { RESTART_EFFORT = 30, TIMEOUT_EFFORT = 400 };

/* What a trial cost, where an ordinary one costs 1, and a restart or a time-out more. It is counted
 * and not timed, so that a seed always gives the same run. */
int effort_of(const outcome *o);

void trial_to_job(const trial *t, job *j);

bool target_pool_submit(target_pool *pool, const trial *t, GError **error);
bool target_pool_collect(target_pool *pool, const trial *t, outcome *o, GError **error);

/* Submits and then collects. The target must have no pending trial. */
bool target_pool_run(target_pool *pool, const trial *t, outcome *o, GError **error);
