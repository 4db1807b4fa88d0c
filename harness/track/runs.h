/* Several stored reports, with their rows lined up by problem. */
#pragma once

#include "harness/problem/result.h"

typedef struct {
    const char *path;
    GArray *rows;     /* of result; never empty */
    int missing_rows; /* rows that were deleted from the file */
    /* Most of its timed rows met load. Then all count as disturbed: on an overloaded machine, even
     * a problem that ran between two waits can take several times too long. */
    bool was_overloaded;
} stored_run;

typedef struct {
    int count;
    stored_run *runs;
    /* One series for each problem and configuration: an array with its result in each run, or NULL
     * where a run lacks it. */
    GPtrArray *series;
    /* For each series, what tells it from others with the same id, such as " avx2 threads=4"; or
     * "". */
    GPtrArray *suffixes;
    GStringChunk *strings;
} run_set;

/* Flags for the columns, besides the id, by which rows are matched. */
enum { BY_ISA = 1, BY_THREADS = 2, BY_IMPL = 4, BY_ALL = 7 };

/* The flags that are needed to tell apart the rows within each run. The other columns may differ
 * between runs, so that a run on one ISA can be compared with a run on another. */
int runs_needed_key(const run_set *set);
char *key_of(const result *r, int by);

/* Whether `a` is dated before `b`. False if a date cannot be read. */
bool run_is_older(const stored_run *a, const stored_run *b);

/* The runs stay in the order given, or with `by_date` are sorted oldest first. */
run_set *runs_load(char **paths, bool by_date, GError **error);
void runs_free(run_set *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run_set, runs_free)

static inline const result *first_row(const stored_run *run) {
    return &g_array_index(run->rows, result, 0);
}

static inline const result **series_at(const run_set *set, guint i) {
    return set->series->pdata[i];
}

/* A row's time, or NAN if the row is NULL or wrong. */
static inline double time_of(const result *r) {
    return r && !status_is_wrong(r->status) ? r->figures.time_us : NAN;
}

/* Whether other work took so much of the row's CPUs that its own time shows nothing. */
bool met_load(const result *r);

/* Whether the rows were timed with the same CPU, ISA, thread count and --cold. */
bool were_timed_alike(const result *a, const result *b);

/* A warning for each of CPU, ISA and thread count in which the runs differ, and for each file with
 * deleted rows. */
GStrv runs_warnings(const run_set *set);
