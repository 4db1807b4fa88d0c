/* Embeds the tables in the page, as one JSON value a line inside a script element that is not run.
 * A row is an array, in which 0 means "the same as the cell above". Everything else is an
 * object. */
#include "harness/page/page.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The text of page.html before and after its data. build.cmake generates them. */
extern const char page_before_data[], page_after_data[];

static void add_line(GString *out, json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    /* A '<' is escaped, since it is the only character that could end the script element. */
    for (const char *c = text; *c; c++)
        if (*c == '<')
            g_string_append(out, "\\u003c");
        else
            g_string_append_c(out, *c);
    g_string_append_c(out, '\n');
    free(text);
    json_decref(value);
}

static void add_member(GString *out, const char *key, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    add_line(out, json_pack("{ss}", key, valid));
}

void page_begin(GString *out) { g_string_append(out, page_before_data); }

void page_table(GString *out, const char *title) { add_member(out, "table", title); }

void page_row(GString *out, const GPtrArray *cells, const GPtrArray *above) {
    json_t *row = json_array();
    for (guint i = 0; i < cells->len; i++) {
        bool repeats = above && i < above->len && strcmp(cells->pdata[i], above->pdata[i]) == 0;
        json_array_append_new(row, repeats ? json_integer(0) : json_string(cells->pdata[i]));
    }
    add_line(out, row);
}

void page_note(GString *out, const char *text) { add_member(out, "note", text); }

void page_verdict(GString *out, int code, const char *line) {
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    add_line(out, json_pack("{si ss}", "code", code, "verdict", valid));
}

void page_incomplete(GString *out) { add_line(out, json_pack("{sb}", "incomplete", 1)); }

void page_end(GString *out) { g_string_append(out, page_after_data); }
