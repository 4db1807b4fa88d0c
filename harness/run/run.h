/* Runs a list of problems on each target, and passes the results to a sink in the list's order. */
#pragma once

#include "harness/run/worker_pool.h"

typedef bool result_sink(void *context, const result *r, GError **error);

/* What the timing against a yardstick gave for one row. */
typedef struct {
    yardstick_ratio ratio;
    status status; /* if it is a wrong one, the run's own library failed there, for this reason */
    const char *reason;
} yardstick_row;

typedef struct {
    workload work;
    const GArray *targets;
    result common;      /* the columns that all rows share: label, set, shard and options */
    double copy_gbps;   /* the machine's memcpy bandwidth, or NAN */
    double cache_bytes; /* copy_pct is reported only for problems that move more than this */
    result_sink *sink;
    void *context;
    const bool *is_stopped;              /* if not NULL, the sink may set it to end the run early */
    const yardstick_row *yardstick_rows; /* one for each row, or NULL */
} run_spec;

bool run_problems(const run_spec *spec, GError **error);

/* Sets the row's columns that describe the target and its library. It borrows texts from
 * `info`. */
void describe_target(result *r, const target *t, const backend_info *info);

/* Sets the row's status, reason and known issues, borrowing the texts. A known defect on ordinary
 * data gets its unexcused status here, and the gate decides whether it becomes `known`. */
void describe_outcome(result *r, const outcome *o);

/* For the `cpu` and `date` columns. */
qb_text cpu_name(void);
qb_text date_now(void);
