/* What a sweep writes: a row for each band of inputs, and a summary for the console. */
#pragma once

#include "harness/problem/result.h"
#include "harness/report/table.h"

typedef struct {
    /* For the problem as a whole. Its reason says why the sweep stopped early, or is "". */
    result row;
    int64_t stride;
    GArray *bands; /* of band */
} sweep_result;

extern const char *const sweep_columns[];

bool sweep_write(table *t, const sweep_result *r, GError **error);
void sweep_print(const sweep_result *r, FILE *out);
