/* Everything that `ab` and `compare` write: the CSV, Markdown, a page and the console. */
#pragma once

#include "harness/gate/gate.h"

typedef struct {
    const char *csv, *markdown, *html;
    const char *allow;
} comparison_options;

extern const field comparison_fields[];

typedef struct comparison_report comparison_report;

/* Fails at once if a file cannot be written. If `subject` is not NULL and the options name no CSV
 * file, one is made under reports/. `rows` is how many comparisons will be added. The caller keeps
 * ownership of the gate. */
comparison_report *comparison_open(const comparison_options *options, gate *g, const char *subject,
                                   int rows, GError **error);

/* Adds a line to the summary in the console, the Markdown and the page: a warning, or how the times
 * were taken. */
void comparison_note(comparison_report *rep, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the total that the following comparisons are part of, and passes it to the gate. `example`
 * is one of their rows. */
void comparison_set_total(comparison_report *rep, const total_time *total, const result *example);

bool comparison_add(comparison_report *rep, const comparison *c, GError **error);

/* Finishes the files, prints the summary and frees the report. `complete` is false after an
 * interrupt or an error. Returns the gate's code, or EXIT_BAD_INPUT with an error. */
exit_code comparison_close(comparison_report *rep, bool complete, GError **error);

/* Applies output_invalidate_pass() to an earlier run's Markdown file. */
void comparison_invalidate_pass(const comparison_options *options);
