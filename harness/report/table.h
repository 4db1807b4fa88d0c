/* A table, written row by row as a CSV file, an HTML page, or both. See docs/reports.md.
 *
 *     g_autoptr(table) t = table_open(&(table_files){.csv = path}, columns, error);
 *     table_text(t, name); table_number(t, time); table_end_row(t, error); ...
 *     table_finish(t, true, error);
 */
#pragma once

#include "harness/report/output.h"

#include <stdio.h>

/* The version of every table's format. A first column, `schema`, is added to hold it. */
enum { SCHEMA = 1 };

typedef struct {
    const char *csv, *html; /* NULL or "" for none */
    const char *subject;    /* if not NULL, no `csv` means a new file under reports/ */
} table_files;

typedef struct table table;

/* `columns` ends with NULL, or is NULL to leave it to table_begin(). Fails at once if a file cannot
 * be written. */
table *table_open(const table_files *files, const char *const *columns, GError **error);

/* Lines are joined by " | ", and what a spreadsheet would take for a formula stays text. */
void table_text(table *t, const char *text);

/* Whole numbers in full, and others to six digits. NAN leaves the cell empty. */
void table_number(table *t, double value);

/* To nine digits, which tell any two f32 apart. */
void table_float(table *t, double value);

/* As "3 of 200", since a spreadsheet would make a date of 3/200. Empty if `total` is 0. In a last
 * column named `row`, it lets a reader tell that the file is cut off. */
void table_place(table *t, int index, int total);

/* The row reaches the file at once. */
bool table_end_row(table *t, GError **error);

/* Begins another table, where there is only a page. */
bool table_begin(table *t, const char *title, const char *const *columns, GError **error);

/* A remark for the page. */
void table_note(table *t, const char *text);

/* The gate's, for the page. */
void table_verdict(table *t, exit_code code, const char *line);

/* For a table without rows: an earlier CSV file stays, as if this one were not complete. */
void table_keep_earlier_csv(table *t);

/* See output_finish(). */
bool table_finish(table *t, bool complete, GError **error);

/* Where to talk to the user: standard output, unless the table goes there. */
FILE *table_console(const table *t);

/* A line for each finished file, that says where it is. */
void table_print_paths(const table *t, FILE *out);

void table_free(table *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

/* Whether a cell of this text is written after an apostrophe. */
bool looks_like_formula(const char *text);
