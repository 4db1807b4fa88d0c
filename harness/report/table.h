/* A table, written row by row as a CSV file, an HTML page, or both. See docs/reports.md.
 *
 *     g_autoptr(table) t = table_open(&(table_files){.csv = path}, columns, error);
 *     table_text(t, name); table_number(t, time); table_end_row(t, error); ...
 *     table_finish(t, true, error);
 */
#pragma once

#include "harness/report/output.h"

#include <stdio.h>

/* The version of the format of all tables. Each table gets a first column, `schema`, that holds
 * it. */
enum { SCHEMA = 1 };

typedef struct {
    const char *csv, *html; /* NULL or "" for none */
    const char *subject;    /* if not NULL, an empty `csv` means a new file under reports/ */
} table_files;

typedef struct table table;

/* `columns` is NULL-terminated, or is NULL if table_begin() will give them. Fails at once if a file
 * cannot be written. */
table *table_open(const table_files *files, const char *const *columns, GError **error);

/* These add one cell. Line breaks become " | ", and text that a spreadsheet would take for a
 * formula gets an apostrophe in front. */
void table_text(table *t, const char *text);

/* Whole numbers are written in full, and others to six digits. NAN leaves the cell empty. */
void table_number(table *t, double value);

/* Writes nine digits, which are enough to tell any two f32 values apart. */
void table_float(table *t, double value);

/* Writes "3 of 200", since a spreadsheet would turn 3/200 into a date; or nothing if `total` is 0.
 * In a last column named `row`, it lets a reader detect a truncated file. */
void table_place(table *t, int index, int total);

/* Writes the row to the files at once. */
bool table_end_row(table *t, GError **error);

/* Begins a further table. Use it only if there is no CSV file, since only a page can hold
 * several. */
bool table_begin(table *t, const char *title, const char *const *columns, GError **error);

/* Adds a remark to the page. */
void table_note(table *t, const char *text);

/* Adds the gate's exit code and last line to the page. */
void table_verdict(table *t, exit_code code, const char *line);

/* Keeps an earlier CSV file instead of replacing it. Use it when the table has no rows. */
void table_keep_earlier_csv(table *t);

/* See output_finish(). */
bool table_finish(table *t, bool complete, GError **error);

/* The stream for messages to the user: standard output, or standard error if the table goes to
 * standard output. */
FILE *table_console(const table *t);

/* Prints where each finished file is. */
void table_print_paths(const table *t, FILE *out);

void table_free(table *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

/* Whether a cell with this text is written with an apostrophe in front. */
bool looks_like_formula(const char *text);
