/* Reads any CSV that qbench wrote, row by row, also after a spreadsheet has saved it again.
 * Every error names the file. See docs/reports.md. */
#pragma once

#include "harness/base/error.h"

typedef struct csv_reader csv_reader;

/* With `accept_cut`, a file that is cut off ends after its last whole row. */
csv_reader *csv_reader_open(const char *path, bool accept_cut, GError **error);
void csv_reader_free(csv_reader *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(csv_reader, csv_reader_free)

/* In lower case, and ended by NULL. */
const char *const *csv_reader_columns(const csv_reader *s);

/* 1 for a row, 0 at the end, and -1 for an error. */
int csv_reader_next(csv_reader *s, GError **error);

/* These read the current row. A column that the file lacks is empty, and an empty number is NAN. */
const char *csv_reader_text(const csv_reader *s, const char *name);
bool csv_reader_number(csv_reader *s, const char *name, double *value, GError **error);
bool csv_reader_place(const csv_reader *s, const char *name, int *index, int *total,
                      GError **error);

/* Puts the file, the line and the column before an error. It is false. */
bool csv_reader_fail_in(const csv_reader *s, const char *name, GError **error);

/* At the end: how many rows someone has deleted, as far as the `row` column tells. */
int csv_reader_missing_rows(const csv_reader *s);
