/* The parts of `qbench sweep` that its command calls. */
#pragma once

#include "harness/problem/list.h"
#include "harness/problem/result.h"
#include "harness/report/table.h"

/* In sweep_report.c: a row for each band of inputs, and a summary for the console. */

typedef struct {
    /* For the problem as a whole. Its reason says why the sweep stopped early, or is "". */
    result row;
    int64_t stride;
    GArray *bands; /* of band */
} sweep_result;

extern const char *const sweep_columns[];

bool sweep_write(table *t, const sweep_result *r, GError **error);
void sweep_print(const sweep_result *r, FILE *out);

/* In sweep_problems.c: the problems that a sweep's options ask for. */

/* Each is a comma list, and the lists multiply. */
typedef struct {
    const char *alg, *dir, *dt, *alpha, *beta;
    const char *sdt, *ddt;
} sweep_subjects;

extern const field sweep_subject_fields[];

problem_list *sweep_problems(const sweep_subjects *subjects, GError **error);
