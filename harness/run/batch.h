/* Runs a list of problems on targets, and hands on a result for each, in order. */
#pragma once

#include "harness/run/pool.h"

typedef bool result_sink(void *context, const result *r, GError **error);

typedef struct {
    workload load;
    const GArray *targets;
    result common;    /* what all rows share: label, set, shard and options */
    double copy_gbps; /* of this machine beyond its caches, or NAN */
    double cache_bytes;
    result_sink *sink;
    void *context;
    const bool *is_stopped; /* if not NULL, the sink may set it to end the run early */
} batch;

bool batch_run(const batch *b, GError **error);

/* Sets what a row says of the target and its library. The row borrows from `hello`. */
void describe_target(result *r, const target *t, const greeting *hello);

/* Sets the status, the reason and the known issues, which the row borrows. What is known on
 * ordinary data is wrong until the gate says otherwise. */
void describe_outcome(result *r, const outcome *o);

qb_text cpu_name(void);
qb_text date_now(void);
