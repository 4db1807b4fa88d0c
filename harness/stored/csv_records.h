/* Splits a CSV file into records of cells. It skips any title lines before the header, and detects
 * the delimiter. */
#pragma once

#include "harness/base/error.h"

#include <csv.h>
#include <stdio.h>

typedef struct {
    const char *path;
    FILE *file;
    struct csv_parser parser;
    GString *text;     /* the current line */
    int line;          /* its number */
    GPtrArray *cells;  /* of the current record, in UTF-8 */
    bool is_ended;     /* the record ended with a line end, and not with the end of the file */
    bool is_in_quotes; /* the file ended inside a quoted cell */
} csv_records;

/* Leaves the header in `cells`. Call csv_records_close() whatever it returns. */
bool csv_records_open(csv_records *r, const char *path, GError **error);
void csv_records_close(csv_records *r);

/* Reads the next record that is not blank. Returns 1, or 0 at the end of the file, or -1 for an
 * error. */
int csv_records_next(csv_records *r, GError **error);
