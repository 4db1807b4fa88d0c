/* The worker's side of a sweep: runs a kernel on a range of input codes, and judges each result. */
#pragma once

#include "harness/check/judge.h"
#include "qbench/backend.h"

#include <glib.h>

typedef struct {
    plan *plan;
    const qb_backend *backend;
    void *kernel;
    known_issue_filter filter;
} sweep_kernel;

/* The tensor whose codes are swept: src, or dst for a backward pass that works from it. */
const operand *swept_operand(const plan *pl);

/* The tensors must be filled. `payload` takes an array of at most MAX_JOB_BANDS bands (band.h),
 * which is enough for an eighth of a type's codes. */
bool sweep_codes(const sweep_kernel *k, uint64_t first, uint64_t count, uint64_t stride,
                 void *payload, size_t *payload_size, qb_text *reason);

typedef struct {
    uint64_t first, count;
} code_run;

/* An array of code_run: every `stride`th code of the values from `least` to `most`, once those are
 * rounded to the type. If both are infinite, the codes of infinities and NaNs too. */
GArray *code_runs(qb_type type, double least, double most, uint64_t stride);
