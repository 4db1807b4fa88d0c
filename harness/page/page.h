/* The text of a page that shows tables. Its script tells from the columns what a table is. */
#pragma once

#include <glib.h>

void page_begin(GString *out);

/* Begins a table. Its first row is the header. */
void page_table(GString *out, const char *title);

/* `above` is the row before it, or NULL. The cells are UTF-8. */
void page_row(GString *out, const GPtrArray *cells, const GPtrArray *above);

/* A remark to show under the verdict. */
void page_note(GString *out, const char *text);

/* The gate's exit code and last line. */
void page_verdict(GString *out, int code, const char *line);

/* Says that the rows are only some of those that were wanted. */
void page_incomplete(GString *out);

void page_end(GString *out);
