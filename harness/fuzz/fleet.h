/* A worker for each target, of which only those used last are kept alive. */
#pragma once

#include "harness/run/worker.h"

typedef struct fleet fleet;

/* A problem, and all else that decides its outcome. */
typedef struct {
    char *text;
    guint target;
    uint64_t data_seed;
    int passed_over; /* implementations */
} trial;

/* Takes over the targets. Their ISAs must be in rising order. */
fleet *fleet_new(GArray *targets);

/* With the same targets, and workers of its own. */
fleet *fleet_twin(const fleet *f);

void fleet_free(fleet *f);

const target *fleet_target(const fleet *f, guint index);

/* Of a target that has run a trial. */
const greeting *fleet_greeting(const fleet *f, guint index);

/* Mostly one with few threads, as more only wait for a core, and often with the best ISA. */
guint fleet_any_target(const fleet *f, GRand *random);

/* Whether a failure on `a` asks less of whoever repeats it than one on `b`, in just one respect:
 * fewer threads, or no cap on the ISA. */
bool fleet_is_plainer(const fleet *f, guint a, guint b);

guint fleet_size(const fleet *f);

/* What a trial cost, in ordinary trials. It is counted, not timed, so that a seed always gives the
 * same run. */
int effort_of(const outcome *o);

void trial_to_job(const trial *t, job *j);

bool fleet_submit(fleet *f, const trial *t, GError **error);
bool fleet_collect(fleet *f, const trial *t, outcome *o, GError **error);

/* Both of those, with nothing pending. */
bool fleet_run(fleet *f, const trial *t, outcome *o, GError **error);
