/* For --base: decides whether a failure of the new build is a regression. */
#pragma once

#include "harness/fuzz/failure.h"

/* A failure is a regression, or else this says why it is left out. */
typedef enum {
    REGRESSION,
    LEFT_OUT_WRONG,
    LEFT_OUT_UNSUPPORTED,
    LEFT_OUT_INVALID,
    LEFT_OUT_UNREPEATABLE,
    LEFT_OUT_UNDECIDED, /* the run was ending, or an error was set */
    ATTRIBUTION_COUNT
} attribution;

/* The base of a campaign, and how many failures were left out for each reason. */
typedef struct {
    target_pool *pool; /* NULL without --base */
    int64_t left_out[ATTRIBUTION_COUNT];
} base_build;

/* Both add their work to `effort` (see effort_of()). They do nothing if `*error` is set already, so
 * `error` must not be NULL. */

/* Runs a trial that failed on the new build on the base, in a worker that is kept. This is quick,
 * but a defect that both builds have and that does not always show can get past it. */
attribution ask_base(target_pool *base, const trial *t, int64_t *effort, GError **error);

/* Repeats the failure in new processes, where it must always show on the new build and never on the
 * base. */
attribution confirm_regression(const target_pool *new, const target_pool *base,
                               const failure *fault, int64_t *effort, GError **error);
