/* A worker for each target, of which only those used last are kept alive. */
#pragma once

#include "harness/run/worker.h"

typedef struct target_pool target_pool;

/* A problem, and all else that decides its outcome. */
typedef struct {
    char *text;
    guint target;
    uint64_t data_seed;
    int impl_index; /* implementations */
} trial;

/* Takes over the targets. Their ISAs must be in rising order. */
target_pool *target_pool_new(GArray *targets);

/* With the same targets, and workers of its own. */
target_pool *target_pool_copy(const target_pool *pool);

void target_pool_free(target_pool *pool);

const target *target_pool_target(const target_pool *pool, guint index);

/* Of a target that has run a trial. */
const backend_info *target_pool_backend_info(const target_pool *pool, guint index);

/* Mostly one with few threads, as more only wait for a core, and often with the best ISA. */
guint target_pool_draw_target(const target_pool *pool, GRand *random);

/* Whether a failure on `a` asks less of whoever repeats it than one on `b`, in just one respect:
 * fewer threads, or no cap on the ISA. */
bool target_pool_is_simpler(const target_pool *pool, guint a, guint b);

guint target_pool_size(const target_pool *pool);

/* What a trial cost, in ordinary trials. It is counted, not timed, so that a seed always gives the
 * same run. */
int effort_of(const outcome *o);

void trial_to_job(const trial *t, job *j);

bool target_pool_submit(target_pool *pool, const trial *t, GError **error);
bool target_pool_collect(target_pool *pool, const trial *t, outcome *o, GError **error);

/* Both of those, with nothing pending. */
bool target_pool_run(target_pool *pool, const trial *t, outcome *o, GError **error);
