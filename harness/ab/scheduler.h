/* Gives pairs of processes to the problems whose verdict is open, until time runs out. */
#pragma once

#include "harness/ab/pair.h"
#include "harness/ab/statistics.h"

/* One problem on both sides. */
typedef struct {
    result results[SIDES]; /* of the checks; the contest adds the times, or what went wrong */
    comparison comparison; /* of those results */
    int pairs;
} ab_problem;

typedef struct {
    target targets[SIDES];
    sequential_test test;
    const gate *gate;
    /* In seconds. Past the budget, only problems that may still be much slower go on. */
    double budget, most_seconds;
    bool is_timed, cold;
    uint64_t seed;
    const char *commands[SIDES]; /* that repeat a failure of each side, less the problem */
    GStringChunk *strings;       /* keeps the reasons of new failures */
} scheduler;

/* Sets the comparison of each entrant, and times those that both sides get right. After an error
 * the comparisons hold what was known by then. */
bool scheduler_run(const scheduler *c, ab_problem *compared, size_t count, GError **error);
