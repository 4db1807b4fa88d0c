/* Writes JUnit XML, with a test case for each result. */
#pragma once

#include "harness/problem/result.h"
#include "harness/report/output.h"

typedef struct {
    /* A temporary file. The cases wait there, because the XML has their counts before them. */
    FILE *cases;
    long tests, failures, errors, skipped;
} junit;

bool junit_begin(junit *j, GError **error);
bool junit_add(junit *j, const result *r, GError **error);

/* `verdict` is NULL if the gate holds. Otherwise it makes sure that at least one case fails, so
 * that no viewer shows the run as passed. */
bool junit_write(junit *j, const char *verdict, output *to, GError **error);

/* Applies output_invalidate_pass() to an earlier run's JUnit file. */
void junit_invalidate_pass(const char *path);
