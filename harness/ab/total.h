/* The statistics of the total: the problems' times, weighted by their calls. Nothing here reads a
 * clock. docs/performance.md has the method. */
#pragma once

#include "harness/ab/samples.h"
#include "harness/ab/statistics.h"

/* A problem's ratio of typical calls, and two times that have exactly that ratio. */
double typical_times(const samples *r, double times_us[SIDES]);

/* Judges the samples that have calls and no failure. The ratio is NAN if there are none. */
total_time estimate_total(const GPtrArray *all, const sequential_test *test);

/* Whether more pairs are unlikely to change what the total does to the gate. */
bool total_is_settled(const total_time *total, const sequential_test *test);

/* The problems for the next pair: those that would narrow the total's interval most for their
 * cost. */
GPtrArray *total_queue(const GPtrArray *all, const sequential_test *test);
