/* The times of many runs, and where they stepped. */
#pragma once

#include "harness/report/table.h"
#include "harness/track/runs.h"

/* Unless the user says otherwise. */
#define MIN_STEP_PCT 5

extern const char *const history_columns[];

/* Writes a row for each time, and describes the steps in `text`. Returns the number of problems
 * that have a time, or -1. */
int write_history(const run_set *set, double threshold_pct, table *t, GString *text,
                  GError **error);
