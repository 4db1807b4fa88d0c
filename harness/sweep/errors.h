/* Measures the errors of a sweep's results: absolute, in ULPs, and as a share of the bound. */
#pragma once

#include "harness/check/judge.h"
#include "harness/sweep/band.h"

typedef struct {
    const operand *output;
    int64_t first; /* the index in the tensor of the chunk's first element */
    double inputs[CHUNK], got[CHUNK];
    interval expected[CHUNK];
    /* Filled by measure_errors(). An error is negative where there is nothing to measure. */
    double absolute[CHUNK], ulps[CHUNK], share[CHUNK];
    mismatch wrong; /* the last one, if the band has any */
} chunk_errors;

/* Fills the empty band `b` from the elements in [from, to), whose inputs must be monotonic. Several
 * threads may call it at once. */
void measure_errors(chunk_errors *r, int from, int to, known_issue_filter filter, band *b);
