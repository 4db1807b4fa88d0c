/* Reads any CSV file that qbench wrote, by row and column name, even after a spreadsheet has saved
 * it again. Every error names the file. See docs/reports.md. */
#pragma once

#include "harness/base/error.h"

typedef struct csv_reader csv_reader;

/* With `accept_cut`, a truncated file is no error, and ends after its last whole row. */
csv_reader *csv_reader_open(const char *path, bool accept_cut, GError **error);
void csv_reader_free(csv_reader *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(csv_reader, csv_reader_free)

/* The names in the header, in lower case and NULL-terminated. */
const char *const *csv_reader_columns(const csv_reader *s);

/* Moves to the next row. Returns 1, or 0 at the end of the file, or -1 for an error. */
int csv_reader_next(csv_reader *s, GError **error);

/* These read a cell of the current row. A missing column reads as empty, and an empty number as
 * NAN. A place has the form "3 of 200". */
const char *csv_reader_text(const csv_reader *s, const char *name);
bool csv_reader_number(csv_reader *s, const char *name, double *value, GError **error);
bool csv_reader_place(const csv_reader *s, const char *name, int *index, int *total,
                      GError **error);

/* Puts the file, line and column in front of the error, and returns false. */
bool csv_reader_fail_in(const csv_reader *s, const char *name, GError **error);

/* After the last row: how many rows were deleted from the file, as far as the `row` column
 * tells. */
int csv_reader_missing_rows(const csv_reader *s);
