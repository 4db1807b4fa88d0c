/* JUnit XML: a test case for each result. */
#pragma once

#include "harness/problem/result.h"
#include "harness/report/output.h"

typedef struct {
    FILE *cases; /* The counts come first in the file, so the cases wait in a temporary one. */
    long tests, failures, errors, skipped;
} junit;

bool junit_begin(junit *j, GError **error);
bool junit_add(junit *j, const result *r, GError **error);

/* `verdict` is NULL if the gate holds. Else some case fails, so that no viewer shows a pass. */
bool junit_write(junit *j, const char *verdict, output *to, GError **error);

/* See output_invalidate_pass(). */
void junit_invalidate_pass(const char *path);
