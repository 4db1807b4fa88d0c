/* Runs a list of problems on targets, and hands on a result for each, in order. */
#pragma once

#include "harness/run/pool.h"

typedef bool result_sink(void *context, const result *r, GError **error);

typedef struct {
    workload work;
    const GArray *targets;
    result common;    /* what all rows share: label, set, shard and options */
    double copy_gbps; /* of this machine beyond its caches, or NAN */
    double cache_bytes;
    result_sink *sink;
    void *context;
    const bool *is_stopped; /* if not NULL, the sink may set it to end the run early */
} run_spec;

bool run_problems(const run_spec *spec, GError **error);

/* Sets what a row says of the target and its library. The row borrows from `info`. */
void describe_target(result *r, const target *t, const backend_info *info);

/* Sets the status, the reason and the known issues, which the row borrows. What is known on
 * ordinary data is wrong until the gate says otherwise. */
void describe_outcome(result *r, const outcome *o);

qb_text cpu_name(void);
qb_text date_now(void);
