/* Writes a self-contained HTML page of tables. The page's script recognizes each kind of table by
 * its columns. */
#pragma once

#include <glib.h>

void page_begin(GString *out);

/* Begins a table. Its first row is the header. */
void page_table(GString *out, const char *title);

/* `above` is the previous row, or NULL. The cells must be UTF-8. */
void page_row(GString *out, const GPtrArray *cells, const GPtrArray *above);

/* A remark to show under the verdict. */
void page_note(GString *out, const char *text);

/* Adds the gate's exit code and last line. */
void page_verdict(GString *out, int code, const char *line);

/* Marks the page as that of a run that did not finish. */
void page_incomplete(GString *out);

void page_end(GString *out);
