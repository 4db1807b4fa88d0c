/* Quotes cells for CSV, and passes rows to the page. */
#include "harness/report/table.h"

#include "harness/page/page.h"

#include <csv.h>
#include <math.h>
#include <string.h>

struct table {
    output *csv, *html;
    GString *line;            /* the current row of the CSV file */
    GString *markup;          /* the page's text that is not yet written */
    GPtrArray *cells, *above; /* the current and the previous row, for the page */
    bool keeps_earlier_csv;
};

/* Leading apostrophes are skipped, so that text such as '=1 is guarded too. A reader can then
 * always remove exactly one. */
bool looks_like_formula(const char *text) {
    char first = text[strspn(text, "' \t")];
    return first && strchr("=+-@", first);
}

static void add_cell(table *t, const char *text, bool is_guarded) {
    if (t->html)
        g_ptr_array_add(t->cells, g_strdup(text));
    g_autofree char *guarded = is_guarded ? g_strconcat("'", text, NULL) : NULL;
    if (guarded)
        text = guarded;
    size_t length = strlen(text), at = t->line->len;
    /* Also quote semicolons and tabs, which some spreadsheets take for delimiters, and outer
     * spaces, which readers drop. */
    if (strpbrk(text, ",\";\t") || (length && (text[0] == ' ' || text[length - 1] == ' '))) {
        size_t most = 2 * length + 2;
        g_string_set_size(t->line, at + most);
        g_string_truncate(t->line, at + csv_write(t->line->str + at, most, text, length));
    } else {
        g_string_append_len(t->line, text, (gssize)length);
    }
    g_string_append_c(t->line, ',');
}

void table_text(table *t, const char *text) {
    g_autofree char *joined = NULL;
    if (strpbrk(text, "\r\n") || !g_utf8_validate(text, -1, NULL)) {
        g_autofree char *valid = g_strstrip(g_utf8_make_valid(text, -1));
        g_auto(GStrv) lines = g_regex_split_simple("\\s*[\r\n]\\s*", valid, 0, 0);
        text = joined = g_strjoinv(" | ", lines);
    }
    add_cell(t, text, looks_like_formula(text));
}

static void add_number(table *t, double value, int digits) {
    char text[32] = "";
    if (!isnan(value))
        snprintf(text, sizeof text, "%.*g", digits, value);
    add_cell(t, text, false);
}

void table_number(table *t, double value) {
    add_number(t, value, fabs(value) < 1e15 && value == floor(value) ? 15 : 6);
}

void table_float(table *t, double value) { add_number(t, value, 9); }

void table_place(table *t, int index, int total) {
    char text[32] = "";
    if (total > 0)
        snprintf(text, sizeof text, "%d of %d", index, total);
    add_cell(t, text, false);
}

static bool flush(output *o, GString *text, GError **error) {
    bool ok = !o || output_write(o, text->str, text->len, error);
    g_string_truncate(text, 0);
    return ok;
}

bool table_end_row(table *t, GError **error) {
    g_string_truncate(t->line, t->line->len - 1);
    g_string_append(t->line, "\r\n");
    if (t->html) {
        page_row(t->markup, t->cells, t->above);
        g_clear_pointer(&t->above, g_ptr_array_unref);
        t->above = t->cells;
        t->cells = g_ptr_array_new_with_free_func(g_free);
    }
    bool ok = flush(t->csv, t->line, error) && flush(t->html, t->markup, error);
    table_number(t, SCHEMA);
    return ok;
}

bool table_begin(table *t, const char *title, const char *const *columns, GError **error) {
    g_string_truncate(t->line, 0);
    g_ptr_array_set_size(t->cells, 0);
    g_clear_pointer(&t->above, g_ptr_array_unref);
    page_table(t->markup, title);
    table_text(t, "schema");
    for (; *columns; columns++)
        table_text(t, *columns);
    return table_end_row(t, error);
}

table *table_open(const table_files *files, const char *const *columns, GError **error) {
    g_autoptr(table) t = g_new0(table, 1);
    t->line = g_string_new("");
    t->markup = g_string_new("");
    t->cells = g_ptr_array_new_with_free_func(g_free);
    if (!output_open_optional(&t->html, files->html, error) ||
        !output_open_optional(&t->csv, files->csv, error) ||
        (!t->csv && files->subject && !(t->csv = output_open_default(files->subject, error))))
        return NULL;
    if (t->html)
        page_begin(t->markup);
    return !columns || table_begin(t, "", columns, error) ? g_steal_pointer(&t) : NULL;
}

void table_note(table *t, const char *text) { page_note(t->markup, text); }

void table_verdict(table *t, exit_code code, const char *line) {
    page_verdict(t->markup, (int)code, line);
}

void table_keep_earlier_csv(table *t) { t->keeps_earlier_csv = true; }

bool table_finish(table *t, bool complete, GError **error) {
    if (t->csv && !output_finish(t->csv, complete && !t->keeps_earlier_csv, error))
        return false;
    if (!t->html)
        return true;
    if (!complete)
        page_incomplete(t->markup);
    page_end(t->markup);
    if (flush(t->html, t->markup, error) && output_finish(t->html, complete, error))
        return true;
    g_clear_pointer(&t->html, output_free);
    return false;
}

FILE *table_console(const table *t) {
    return output_is_stdout(t->csv) || output_is_stdout(t->html) ? stderr : stdout;
}

void table_print_paths(const table *t, FILE *out) {
    if (t->html)
        fprintf(out, "page: %s\n", output_path(t->html));
    if (t->csv)
        fprintf(out, "report: %s\n", output_path(t->csv));
}

void table_free(table *t) {
    if (!t)
        return;
    output_free(t->csv);
    output_free(t->html);
    g_string_free(t->line, true);
    g_string_free(t->markup, true);
    g_ptr_array_unref(t->cells);
    g_clear_pointer(&t->above, g_ptr_array_unref);
    g_free(t);
}
