/* Feeds a file to libcsv line by line. */
#include "harness/stored/csv_records.h"

#include "harness/base/text.h"

#include <errno.h>

enum { MAX_RECORD_BYTES = 1 << 20, MAX_TITLE_LINES = 100 };

static void on_cell(void *bytes, size_t size, void *context) {
    csv_records *r = context;
    g_ptr_array_add(r->cells, size ? g_utf8_make_valid(bytes, (gssize)size) : g_strdup(""));
}

static void on_record(int end, void *context) { ((csv_records *)context)->is_ended = end >= 0; }

/* Reads a line, with its line end, into `text`. At the end of the file, `text` is empty. */
static bool read_line(csv_records *r, GError **error) {
    g_string_truncate(r->text, 0);
    int c = 0;
    while (c != '\n' && c != '\r' && (c = getc_unlocked(r->file)) != EOF) {
        if (c == '\0')
            return fail(error, "%s:%d: the file is UTF-16, or not text; save it as UTF-8 CSV",
                        r->path, r->line + 1);
        if (r->text->len + r->parser.entry_pos + r->cells->len > MAX_RECORD_BYTES)
            return fail(error, "%s:%d: a row is longer than the limit of 1 MiB", r->path,
                        r->line + 1);
        g_string_append_c(r->text, (char)c);
    }
    if (c == '\r' && (c = getc_unlocked(r->file)) != '\n')
        ungetc(c, r->file);
    r->line += r->text->len > 0;
    return !ferror(r->file) || fail(error, "%s: %s", r->path, g_strerror(errno));
}

static void parse_line(csv_records *r) {
    csv_parse(&r->parser, r->text->str, r->text->len, on_cell, on_record, r);
}

static bool is_header(csv_records *r, char delimiter) {
    csv_set_delim(&r->parser, (unsigned char)delimiter);
    g_ptr_array_set_size(r->cells, 0);
    r->is_ended = false;
    parse_line(r);
    csv_fini(&r->parser, on_cell, NULL, r);
    for (guint i = 0; r->cells->len > 2 && i < r->cells->len; i++)
        if (same_word(g_strstrip(r->cells->pdata[i]), "schema") ||
            same_word(r->cells->pdata[i], "id"))
            return true;
    return false;
}

static int is_space(unsigned char c) { return c == ' '; }

bool csv_records_open(csv_records *r, const char *path, GError **error) {
    *r = (csv_records){path, .text = g_string_new(""),
                       .cells = g_ptr_array_new_with_free_func(g_free)};
    csv_init(&r->parser, 0);
    csv_set_space_func(&r->parser, is_space);
    r->file = fopen(path, "rbe");
    if (!r->file)
        return fail(error, "%s: %s", path, g_strerror(errno));
    do {
        if (!read_line(r, error))
            return false;
        if (g_str_has_prefix(r->text->str, "\uFEFF"))
            g_string_erase(r->text, 0, 3);
        for (const char *delimiter = ",;\t|"; *delimiter; delimiter++)
            if (is_header(r, *delimiter))
                return true;
    } while (r->text->len > 0 && r->line < MAX_TITLE_LINES);
    return fail(error, "%s:1: no header row names a 'schema' or 'id' column; the file is %s", path,
                r->line ? "not a qbench report, or is cut off" : "empty");
}

void csv_records_close(csv_records *r) {
    if (r->file)
        fclose(r->file);
    csv_free(&r->parser);
    g_string_free(r->text, true);
    g_ptr_array_unref(r->cells);
}

int csv_records_next(csv_records *r, GError **error) {
    do {
        g_ptr_array_set_size(r->cells, 0);
        r->is_ended = false;
        do {
            if (!read_line(r, error))
                return -1;
            parse_line(r);
        } while (!r->is_ended && r->text->len > 0);
        if (!r->is_ended) {
            /* Strict mode is used only here, to detect an unclosed quote. A stray quote inside a
             * cell does no harm. */
            csv_set_opts(&r->parser, CSV_STRICT | CSV_STRICT_FINI);
            r->is_in_quotes = csv_fini(&r->parser, on_cell, NULL, r) != 0;
        }
        for (guint i = 0; i < r->cells->len; i++)
            if (*(const char *)r->cells->pdata[i])
                return 1;
    } while (r->is_ended);
    return 0;
}
