/* Reads a run's report back into results. */
#pragma once

#include "harness/run/run.h"
#include "harness/stored/csv_reader.h"

typedef struct {
    bool accept_incomplete; /* a file that is cut off, or that has no rows */
    bool accept_empty;      /* a file that has no rows */
    int *missing_rows;      /* if not NULL, it gets the number of rows that someone deleted */
} read_options;

/* A result lasts until the sink returns. That a file is cut off shows only at its end. */
bool report_read(const char *path, read_options options, result_sink *sink, void *context,
                 GError **error);

/* The same in steps. The first says which column of a run's report the sheet lacks, or NULL. */
const char *missing_result_column(const csv_reader *s);
bool read_result(csv_reader *s, result *r, GError **error);
