#pragma once

#include "harness/fuzz/target_pool.h"

/* A trial that went wrong. */
typedef struct {
    trial trial;
    status status;
    char *reason;
    qb_text impl;
    backend_info info; /* of its worker */
    /* The same for failures that look alike: the driver, the implementation whatever its ISA, and
     * the symptom. */
    qb_text signature;
} failure;

failure *failure_new(const target_pool *pool, const trial *t, const outcome *o);
void failure_free(failure *fault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(failure, failure_free)

/* Replaces the failure by the simplest that it can find in the same manner, and adds the work to
 * `effort`, in ordinary trials. After an error, it is the simplest so far. */
bool shrink(target_pool *pool, failure **fault, int64_t *effort, GError **error);
