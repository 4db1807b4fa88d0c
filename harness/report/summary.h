/* The console summary of a run. Its memory does not grow with the number of results. */
#pragma once

#include "harness/problem/result.h"

typedef struct {
    int64_t failures;
    GHashTable *causes;                   /* the number of failures with each cause */
    GHashTable *examples;                 /* the description of each cause's first failure */
    GHashTable *skips;                    /* counts by reason */
    GHashTable *special_changes;          /* counts by driver and change */
    GHashTable *hit, *regressions_passed; /* counts by known issue */
} summary;

summary summary_new(void);
void summary_add(summary *s, const result *r);
void summary_print(const summary *s, FILE *out);
void summary_clear(summary *s);

/* Prints one line: the backend, its version and file, and what else all rows depend on. */
void print_library(GString *out, const result *r);

/* Prints one result with its figures. */
void print_result(const result *r, FILE *out);

/* In us, ms or s, whichever suits the value. */
qb_text format_time(double us);
