/* Splits a CSV file into records, from its header on. */
#pragma once

#include "harness/base/error.h"

#include <csv.h>
#include <stdio.h>

typedef struct {
    const char *path;
    FILE *file;
    struct csv_parser parser;
    GString *text;     /* the line in hand */
    int line;          /* its number */
    GPtrArray *cells;  /* of the record in hand, in UTF-8 */
    bool is_ended;     /* by a line end, and not by the end of the file */
    bool is_in_quotes; /* at the end of the file */
} csv_records;

/* Leaves the header in `cells`. Call csv_records_close() whatever it returns. */
bool csv_records_open(csv_records *r, const char *path, GError **error);
void csv_records_close(csv_records *r);

/* 1 for a record that is not blank, 0 at the end, and -1 for an error. */
int csv_records_next(csv_records *r, GError **error);
