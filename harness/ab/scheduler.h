/* Spends the time budget of `ab`. It starts one pair of processes after another, and has each pair
 * time the problems that have no verdict yet, or those that the total needs. */
#pragma once

#include "harness/ab/pair.h"
#include "harness/ab/statistics.h"

/* One problem on both sides. */
typedef struct {
    /* From the checks; the scheduler adds the times, or a failure in the timing. */
    result results[SIDES];
    comparison comparison; /* of those results */
    int pairs;             /* how many pairs have timed it */
} ab_problem;

typedef struct {
    target targets[SIDES];
    sequential_test test;
    const gate *gate;
    /* In seconds. After the budget, timing goes on only as far as the gate would be undecided. */
    double budget, most_seconds;
    bool is_checked, is_timed, cold, pin, gates_total, judges_creation;
    uint64_t seed;
    const char *commands[SIDES]; /* each side's repro for a failure, without the problem */
    GStringChunk *strings;       /* stores the texts of failures in the timing */
} scheduler;

/* Sets the comparison of each problem, and times those that both sides get right. After an error,
 * the comparisons hold what was known by then. There is a total only if the problems have calls, or
 * it gates. */
bool scheduler_run(const scheduler *c, ab_problem *compared, size_t count, total_time *total,
                   GError **error);
