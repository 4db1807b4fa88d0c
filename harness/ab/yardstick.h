/* --yardstick: times a run's problems against a pinned library, so that the reports of separate
 * runs can be compared. docs/tracking.md has the method. */
#pragma once

#include "harness/run/run.h"

/* The targets of the library or backend `name`, with the ISAs and threads of `run_targets`, which
 * were made from the same options. */
GArray *yardstick_open(const target_options *options, const char *name, const GArray *run_targets,
                       GError **error);

/* An entry for each row of the run, in an array for g_free(). `budget` is in seconds, or 0 for the
 * default. */
yardstick_row *yardstick_measure(const run_spec *spec, const GArray *yardsticks, double budget,
                                 GError **error);
