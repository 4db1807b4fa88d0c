/* The errors of a chunk of results, by the measures of a band. */
#pragma once

#include "harness/check/judge.h"
#include "harness/sweep/band.h"

typedef struct {
    const operand *output;
    int64_t first;
    double inputs[CHUNK], got[CHUNK];
    interval expected[CHUNK];
    /* Working space: each error is negative where there is nothing to measure. */
    double absolute[CHUNK], ulps[CHUNK], share[CHUNK];
} chunk_errors;

/* Puts the elements from `from` to before `to`, whose inputs are in order, into an empty band.
 * Threads may call it at once. */
void measure_errors(chunk_errors *r, int from, int to, known_issue_filter filter, band *b);
