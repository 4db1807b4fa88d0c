/* Judges times by their ratios to a pinned library, the yardstick. Both were timed in turns, so
 * what the machine did to one it did to the other. docs/tracking.md has the method. */
#pragma once

#include "harness/track/noise.h"
#include "harness/track/runs.h"

/* Whether both rows have a ratio with an interval, to the same yardstick. Either may be NULL. */
bool share_yardstick(const result *a, const result *b);

/* The standard deviation of the logarithm of the row's ratio, between its run and one that met
 * the other load. */
double ratio_deviation(const result *r, double other_load_pct);

/* The change from the base rows to the new one, by those that share its yardstick; or NAN. */
time_change change_by_yardstick(const result *const *bases, int count, const result *new);

/* Says where a shared yardstick is lacking, and how to get one; or NULL if nowhere. The caller
 * frees it. */
char *yardstick_advice(const run_set *set);
