/* --baseline: passes each row of a run to the report together with the baseline's row for the same
 * problem. */
#pragma once

#include "harness/problem/list.h"
#include "harness/report/report.h"
#include "harness/track/runs.h"

typedef struct baseline baseline;

/* `path` is "" for no baseline. `by` is the set of BY_ flags (see runs.h) that tells the run's own
 * rows apart. */
baseline *baseline_load(const char *path, int by, GError **error);
void baseline_free(baseline *b);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(baseline, baseline_free)

void baseline_attach(baseline *b, report *rep);

/* A result_sink whose context is a baseline. */
bool baseline_add(void *context, const result *r, GError **error);

/* Reports as vanished the baseline's rows that the run did not have. A shard passes its problem
 * list as `all_shards`, so that the problems of the other shards do not count as vanished. */
bool baseline_finish(baseline *b, const problem_list *all_shards, GError **error);
