/* Parses the cells of a stored table, and detects files that are truncated or mixed. */
#include "harness/stored/csv_reader.h"

#include "harness/base/text.h"
#include "harness/report/table.h"
#include "harness/stored/csv_records.h"

#include <math.h>
#include <string.h>

enum { MAX_ROWS = 1 << 28 };

struct csv_reader {
    csv_records records;
    bool accept_cut;
    GPtrArray *names;
    GHashTable *positions; /* each name's column number, from 1 */
    char decimal_mark;     /* the one that the numbers so far have used, or 0 */
    bool is_mark_certain;  /* some number has shown that the mark is not a thousands separator */
    int total, distinct;   /* from the `row` column: the rows written, and the rows seen */
    guint8 *seen;          /* a flag for each row number */
};

static bool read_header(csv_reader *s, GError **error) {
    const csv_records *r = &s->records;
    if (!r->is_ended)
        return fail(error, "%s:%d: the file is cut off in its header", r->path, r->line);
    for (guint i = 0; i < r->cells->len; i++) {
        char *name = g_strdelimit(g_strstrip(g_ascii_strdown(r->cells->pdata[i], -1)), " -", '_');
        g_ptr_array_add(s->names, name);
        if (*name && !g_hash_table_insert(s->positions, name, GUINT_TO_POINTER(i + 1)))
            return fail(error, "%s:%d: two columns are named '%.80s'", r->path, r->line, name);
    }
    g_ptr_array_add(s->names, NULL);
    return true;
}

csv_reader *csv_reader_open(const char *path, bool accept_cut, GError **error) {
    g_autoptr(csv_reader) s = g_new0(csv_reader, 1);
    s->accept_cut = accept_cut;
    s->names = g_ptr_array_new_with_free_func(g_free);
    s->positions = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = csv_records_open(&s->records, path, error) && read_header(s, error);
    return ok ? g_steal_pointer(&s) : NULL;
}

void csv_reader_free(csv_reader *s) {
    csv_records_close(&s->records);
    g_hash_table_unref(s->positions);
    g_ptr_array_unref(s->names);
    g_free(s->seen);
    g_free(s);
}

const char *const *csv_reader_columns(const csv_reader *s) {
    return (const char *const *)s->names->pdata;
}

bool csv_reader_fail_in(const csv_reader *s, const char *name, GError **error) {
    return fail_within(error, "%s:%d: %s: ", s->records.path, s->records.line, name);
}

const char *csv_reader_text(const csv_reader *s, const char *name) {
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(s->positions, name));
    if (position == 0 || position > s->records.cells->len)
        return "";
    const char *text = s->records.cells->pdata[position - 1];
    return text + (*text == '\'' && looks_like_formula(text));
}

/* 1.234 and 1,234 can each mean about one or about a thousand, so a file must use only one of the
 * two marks. It counts as a decimal mark if it is the usual one for the file's delimiter, or if
 * some number does not have the form of a grouped thousand. */
bool csv_reader_number(csv_reader *s, const char *name, double *value, GError **error) {
    const char *cell = csv_reader_text(s, name);
    char text[64], *end = NULL;
    bool fits = g_strlcpy(text, cell, sizeof text) < sizeof text;
    char *mark = strpbrk(g_strstrip(text), ".,");
    if (mark && !s->decimal_mark)
        s->decimal_mark = *mark;
    if (mark && !s->is_mark_certain)
        s->is_mark_certain = (*mark == '.') == (csv_get_delim(&s->records.parser) != ';') ||
                             !g_regex_match_simple("^[1-9]\\d{0,2}[.,]\\d{3}$", text, 0, 0);
    if (mark && *mark == s->decimal_mark)
        *mark = '.';
    else if (mark)
        fits = false;
    *value = *text ? g_ascii_strtod(text, &end) : NAN;
    if (fits && (!end || !*end))
        return true;
    error_set(error, "'%.80s' is not a plain number%s", cell,
              mark ? "; save the file with one decimal mark, and no thousands separators" : "");
    return csv_reader_fail_in(s, name, error);
}

bool csv_reader_place(const csv_reader *s, const char *name, int *index, int *total,
                      GError **error) {
    const char *cell = csv_reader_text(s, name);
    g_autofree char *lower = g_ascii_strdown(cell, -1);
    g_auto(GStrv) parts = split(lower, "of");
    int64_t i = 0, n = 0;
    if (*cell && !(g_strv_length(parts) == 2 && parse_integer(parts[1], 1, MAX_ROWS, &n, NULL) &&
                   parse_integer(parts[0], 1, n, &i, NULL))) {
        error_set(error, "'%.80s' is not of the form '3 of 200'", cell);
        return csv_reader_fail_in(s, name, error);
    }
    *index = (int)i;
    *total = (int)n;
    return true;
}

static bool is_cut_off_row(const csv_reader *s) {
    const csv_records *r = &s->records;
    if (r->is_ended)
        return false;
    if (r->is_in_quotes || r->cells->len + 1 < s->names->len)
        return true;
    int index, total;
    /* A cut inside the last cell shows as another total than the earlier rows have. A first row has
     * none to compare with, and its "1 of 1" may be what is left of "1 of 10". */
    return g_hash_table_contains(s->positions, "row") &&
           (!csv_reader_place(s, "row", &index, &total, NULL) || !s->total || total != s->total);
}

static bool check_row(csv_reader *s, GError **error) {
    const csv_records *r = &s->records;
    for (guint i = s->names->len - 1; i < r->cells->len; i++)
        if (*(const char *)r->cells->pdata[i])
            return fail(error, "%s:%d: the row has more cells than the header", r->path, r->line);
    double schema;
    if (same_word(csv_reader_text(s, "schema"), "schema"))
        return fail(error, "%s:%d: a second header; join reports with 'qbench merge'", r->path,
                    r->line);
    if (!csv_reader_number(s, "schema", &schema, error))
        return false;
    if (schema > SCHEMA)
        return fail(error, "%s:%d: schema %g is of a later qbench; this one reads up to %d",
                    r->path, r->line, schema, SCHEMA);
    return true;
}

static bool count_row(csv_reader *s, GError **error) {
    int index, total;
    if (!csv_reader_place(s, "row", &index, &total, error))
        return false;
    if (!total)
        return true;
    if (!s->seen) {
        s->total = total;
        s->seen = g_malloc0((size_t)total + 1);
    }
    if (total != s->total)
        return fail(error,
                    "%s:%d: row %d of %d follows rows of %d; the file is cut off, or mixes reports",
                    s->records.path, s->records.line, index, total, s->total);
    s->distinct += !s->seen[index];
    s->seen[index] = true;
    return true;
}

int csv_reader_next(csv_reader *s, GError **error) {
    csv_records *r = &s->records;
    int got = csv_records_next(r, error);
    if (got < 0)
        return -1;
    if (got > 0 && !is_cut_off_row(s))
        return check_row(s, error) && count_row(s, error) ? 1 : -1;
    if (s->decimal_mark && !s->is_mark_certain) {
        error_set(error,
                  "%s: 1%c234 may be a thousand or about one; save the file with more decimals, "
                  "and no thousands separators",
                  r->path, s->decimal_mark);
        return -1;
    }
    if (s->accept_cut || (got == 0 && (!s->seen || s->seen[s->total])))
        return 0;
    if (got > 0)
        error_set(error, "%s:%d: the file is cut off in the middle of a row", r->path, r->line);
    else
        error_set(error,
                  "%s:%d: the file is cut off: it has %d of %d rows, and not the last. If you took "
                  "rows out on purpose, delete the 'row' column too",
                  r->path, r->line, s->distinct, s->total);
    return -1;
}

int csv_reader_missing_rows(const csv_reader *s) { return s->total - s->distinct; }
