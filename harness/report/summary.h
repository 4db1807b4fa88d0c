/* What the console says of a run's results. Its memory does not grow with their number. */
#pragma once

#include "harness/problem/result.h"

typedef struct {
    int64_t failures;
    GHashTable *causes;                   /* counts of those */
    GHashTable *examples;                 /* the first failure of each cause, in full */
    GHashTable *skips;                    /* counts by reason */
    GHashTable *hit, *regressions_passed; /* counts by known issue */
} summary;

summary summary_new(void);
void summary_add(summary *s, const result *r);
void summary_print(const summary *s, FILE *out);
void summary_clear(summary *s);

/* In one line: the backend, its file, and what else the rows depend on. */
void print_library(GString *out, const result *r);

/* One result, with its figures. */
void print_result(const result *r, FILE *out);

/* In the unit that suits it. */
qb_text format_time(double us);
