/* Passes a run's rows to its report, each with the row that --baseline has for it. */
#pragma once

#include "harness/problem/list.h"
#include "harness/report/report.h"
#include "harness/track/runs.h"

typedef struct baseline baseline;

/* `path` is "" for no baseline. `by` is what tells the run's own rows apart: see runs.h. */
baseline *baseline_load(const char *path, int by, GError **error);
void baseline_free(baseline *b);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(baseline, baseline_free)

void baseline_attach(baseline *b, report *rep);

/* A result_sink, for a baseline. */
bool baseline_add(void *context, const result *r, GError **error);

/* Reports the rows that the run lacked. A shard gives the list that it was cut from, since the
 * other shards have the rest of that. */
bool baseline_finish(baseline *b, const problem_list *all_shards, GError **error);
