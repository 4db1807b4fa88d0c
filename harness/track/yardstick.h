/* Judges times by their ratios to a pinned library, the yardstick. Both were timed in turns, so
 * what the machine did to one it did to the other. docs/tracking.md has the method. */
#pragma once

#include "harness/track/noise.h"
#include "harness/track/runs.h"

/* Whether both rows have a ratio with an interval, to the same yardstick. Either may be NULL. */
bool share_yardstick(const result *a, const result *b);

/* The standard deviation of the logarithm of the row's ratio, from run to run, and as far as
 * it met another load than the row `other`. */
double ratio_deviation(const result *r, const result *other);

/* The change from the base rows to the new one, by those that share its yardstick; or NAN. */
time_change change_by_yardstick(const result *const *bases, int count, const result *new);

/* What judge_change() needs for such a change. A ratio has no drift, and no noise but its own. */
run_noise yardstick_noise(double deviation, double deviates, double threshold);

/* Says where a shared yardstick is lacking, and how to get one; or NULL if nowhere. The caller
 * frees it. */
char *yardstick_advice(const run_set *set);
