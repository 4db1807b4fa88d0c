/* Converts the rows of a CSV file to results, by the table in report/columns.c. */
#include "harness/stored/results.h"

#include "harness/report/columns.h"

const char *missing_result_column(const csv_reader *s) {
    static const char *const needed[] = {"id", "status", "problem", "time_us"};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (!g_strv_contains(csv_reader_columns(s), needed[i]))
            return needed[i];
    return NULL;
}

static bool read_cell(csv_reader *s, const column *c, result *r, GError **error) {
    void *member = G_STRUCT_MEMBER_P(r, c->offset);
    double number;
    int index;
    switch (c->kind) {
    case COLUMN_TEXT:
        *(const char **)member = csv_reader_text(s, c->name);
        return true;
    case COLUMN_STATUS:
        index = FIND_ROW(status_names, csv_reader_text(s, c->name), "value", error);
        r->status = (status)MAX(index, 0);
        return index >= 0 || csv_reader_fail_in(s, c->name, error);
    case COLUMN_EFFECT:
        index = FIND_ROW(effect_names, csv_reader_text(s, c->name), "", NULL);
        r->effect = index >= 0                   ? (effect)index
                    : status_is_wrong(r->status) ? EFFECT_FAILS
                                                 : EFFECT_HOLDS;
        return true;
    case COLUMN_FIGURE:
        return csv_reader_number(s, c->name, member, error);
    case COLUMN_INTEGER:
        if (!csv_reader_number(s, c->name, &number, error))
            return false;
        *(int *)member = number >= 0 && number <= INT_MAX ? (int)number : 0;
        return true;
    case COLUMN_PLACE:
        return csv_reader_place(s, c->name, member, G_STRUCT_MEMBER_P(r, c->total_offset), error);
    }
    return true;
}

static bool check_positive(const csv_reader *s, const char *name, double value, const char *kind,
                           GError **error) {
    return !(value <= 0 || isinf(value)) ||
           fail(error, "%g is not a %s; was it rounded?", value, kind) ||
           csv_reader_fail_in(s, name, error);
}

/* An empty cell is NAN, which passes every test here. */
static bool check_figures(const csv_reader *s, const result *r, GError **error) {
    const yardstick_ratio *y = &r->yardstick;
    if (!check_positive(s, "time_us", r->figures.time_us, "time", error) ||
        !check_positive(s, "yardstick_ratio", y->ratio, "ratio", error) ||
        !check_positive(s, "yardstick_low", y->low, "ratio", error) ||
        !check_positive(s, "yardstick_high", y->high, "ratio", error))
        return false;
    if (y->low > y->high)
        return fail(error, "%g is above yardstick_high, %g", y->low, y->high) ||
               csv_reader_fail_in(s, "yardstick_low", error);
    if (y->ratio < y->low || y->ratio > y->high)
        return fail(error, "%g is outside its interval, %g to %g", y->ratio, y->low, y->high) ||
               csv_reader_fail_in(s, "yardstick_ratio", error);
    if (r->figures.load_pct < 0 || r->figures.load_pct > 100)
        return fail(error, "%g is not from 0 to 100", r->figures.load_pct) ||
               csv_reader_fail_in(s, "load_pct", error);
    return true;
}

bool read_result(csv_reader *s, result *r, GError **error) {
    *r = result_new();
    if (!*csv_reader_text(s, "id"))
        return fail(error, "is empty") || csv_reader_fail_in(s, "id", error);
    for (const column *c = result_columns; c->name; c++)
        if (!read_cell(s, c, r, error))
            return false;
    return check_figures(s, r, error);
}

bool report_read(const char *path, read_options options, result_sink *sink, void *context,
                 GError **error) {
    g_autoptr(csv_reader) s = csv_reader_open(path, options.accept_incomplete, error);
    if (!s)
        return false;
    if (missing_result_column(s))
        return fail(error, "%s: not the report of a run: it has no '%s' column", path,
                    missing_result_column(s));
    bool lacks_rows = !options.accept_incomplete && !options.accept_empty;
    int got;
    for (result r; (got = csv_reader_next(s, error)) > 0; lacks_rows = false)
        if (!read_result(s, &r, error) || !sink(context, &r, error))
            return false;
    if (options.missing_rows)
        *options.missing_rows = csv_reader_missing_rows(s);
    return got == 0 &&
           (!lacks_rows || fail(error, "%s: no rows; it is cut off, or its run was empty", path));
}
