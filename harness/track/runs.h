/* Several stored reports, with their rows lined up by problem. */
#pragma once

#include "harness/problem/result.h"

typedef struct {
    const char *path;
    GArray *rows;     /* of result; never empty */
    int missing_rows; /* that someone deleted */
} stored_run;

typedef struct {
    int count;
    stored_run *runs;
    /* One for each problem and configuration: an array with its result in each run, or NULL. */
    GPtrArray *series;
    /* For each series: what tells it from others of its id, such as " avx2 threads=4", or "". */
    GPtrArray *suffixes;
    GStringChunk *strings;
} run_set;

/* What besides the id may tell a report's rows apart. */
enum { BY_ISA = 1, BY_THREADS = 2, BY_IMPL = 4, BY_ALL = 7 };

/* The least of those that does so in each of the runs. What is left out may differ between them. */
int runs_needed_key(const run_set *set);
char *key_of(const result *r, int by);

/* Whether `a` is dated before `b`. False if a date cannot be read. */
bool run_is_older(const stored_run *a, const stored_run *b);

/* In the order given, or the oldest first. */
run_set *runs_load(char **paths, bool by_date, GError **error);
void runs_free(run_set *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run_set, runs_free)

static inline const result *first_row(const stored_run *run) {
    return &g_array_index(run->rows, result, 0);
}

/* NAN for no result, and for a wrong one. */
static inline double time_of(const result *r) {
    return r && !status_is_wrong(r->status) ? r->figures.time_us : NAN;
}

/* A sentence for each of CPU, ISA and threads in which two runs differ, and for deleted rows. */
GStrv runs_warnings(const run_set *set);
