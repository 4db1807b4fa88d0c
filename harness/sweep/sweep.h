/* A sweep runs a kernel on every code (bit pattern) of its input type, and judges each result. The
 * supervisor cuts the codes into runs, and the worker does one run in each job. */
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

/* The tensor that receives the codes: src, or dst for a backward pass that reads dst instead. */
const operand *swept_operand(const plan *pl);

/* Runs the kernel on `count` codes, from `first` in steps of `stride`. The tensors must be filled.
 * `payload` receives an array of at most MAX_JOB_BANDS bands (see band.h). */
bool sweep_codes(const sweep_kernel *k, uint64_t first, uint64_t count, uint64_t stride,
                 void *payload, size_t *payload_size, qb_text *reason);

/* The codes of one job. */
typedef struct {
    uint64_t first, count;
} code_run;

/* An array of code_run that covers every `stride`th code of the values from `least` to `most`,
 * after those two are rounded to the type. If both are infinite, it also covers the codes of
 * infinities and NaNs. */
GArray *code_runs(qb_type type, double least, double most, uint64_t stride);
