/* Reads a run's report back into results. */
#pragma once

#include "harness/run/run.h"
#include "harness/stored/csv_reader.h"

typedef struct {
    bool accept_incomplete; /* accept a file that is truncated, or that has no rows */
    bool accept_empty;      /* accept a file that has no rows */
    int *missing_rows;      /* if not NULL, it receives the number of rows that were deleted */
} read_options;

/* Passes each row to the sink; a result is valid only during that call. A truncated file is
 * detected only at its end, after the sink has seen the earlier rows. */
bool report_read(const char *path, read_options options, result_sink *sink, void *context,
                 GError **error);

/* The steps of report_read(). The first returns a column that a run's report must have and this
 * file lacks, or NULL. */
const char *missing_result_column(const csv_reader *s);
bool read_result(csv_reader *s, result *r, GError **error);
