/* The columns of a run's report, apart from `schema`. One table serves both writing and reading. */
#pragma once

#include "harness/problem/result.h"
#include "harness/report/table.h"

typedef enum {
    COLUMN_TEXT,    /* const char * */
    COLUMN_STATUS,  /* status */
    COLUMN_EFFECT,  /* effect */
    COLUMN_FIGURE,  /* double */
    COLUMN_INTEGER, /* int */
    COLUMN_PLACE    /* two ints, written as "3 of 200" */
} column_kind;

typedef struct {
    const char *name;
    column_kind kind;
    size_t offset, total_offset; /* within a result; only COLUMN_PLACE has a total */
} column;

/* It ends with a column that has no name. */
extern const column result_columns[];

/* The columns' names, in a NULL-terminated array for g_free(). */
const char **result_column_names(void);

table *result_table_open(const table_files *files, GError **error);
bool result_table_add(table *t, const result *r, GError **error);

/* A copy of the result whose texts are stored in `strings`. */
result result_copy(const result *r, GStringChunk *strings);
