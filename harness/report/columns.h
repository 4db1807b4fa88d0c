/* The columns of a run's report, after `schema`. The one table serves writing and reading. */
#pragma once

#include "harness/problem/result.h"
#include "harness/report/table.h"

typedef enum {
    COLUMN_TEXT,    /* const char * */
    COLUMN_STATUS,  /* status */
    COLUMN_EFFECT,  /* effect */
    COLUMN_FIGURE,  /* double */
    COLUMN_INTEGER, /* int */
    COLUMN_PLACE    /* two ints */
} column_kind;

typedef struct {
    const char *name;
    column_kind kind;
    size_t offset, total_offset; /* in a result; only a place has a total */
} column;

/* It ends with a column that has no name. */
extern const column result_columns[];

/* Their names, ended by NULL, in an array for g_free(). */
const char **result_column_names(void);

table *result_table_open(const table_files *files, GError **error);
bool result_table_add(table *t, const result *r, GError **error);

/* With its texts in `strings`. */
result result_copy(const result *r, GStringChunk *strings);
