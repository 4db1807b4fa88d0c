/* Makes an HTML page from stored CSV files. */
#include "harness/track/track.h"

#include "harness/report/columns.h"
#include "harness/stored/results.h"
#include "harness/track/steps.h"

static bool copy_row(csv_reader *s, const char *const *columns, table *t, GError **error) {
    for (; *columns; columns++)
        table_text(t, csv_reader_text(s, *columns));
    return table_end_row(t, error);
}

static bool show_file(const char *path, table *t, GError **error) {
    g_autoptr(csv_reader) s = csv_reader_open(path, false, error);
    if (!s)
        return false;
    bool is_run = !missing_result_column(s);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (const char *const *name = csv_reader_columns(s); *name; name++)
        if (**name && !g_str_equal(*name, "schema"))
            g_ptr_array_add(own, (gpointer)*name);
    g_ptr_array_add(own, NULL);
    g_autofree const char **known = result_column_names();
    const char *const *columns = is_run ? known : (const char **)own->pdata;
    if (!table_begin(t, path, columns, error))
        return false;
    int got;
    for (result r; (got = csv_reader_next(s, error)) > 0;)
        if (is_run ? !read_result(s, &r, error) || !result_table_add(t, &r, error)
                   : !copy_row(s, columns, t, error))
            return false;
    if (csv_reader_missing_rows(s))
        table_note(t, "Warning: the file lacks some of the rows that were written to it.");
    return got == 0;
}

/* NULL unless the files are enough runs that all timed some problem. Errors are dropped here, since
 * show_file() will report them. */
static run_set *load_history(char **paths) {
    if (g_strv_length(paths) < 2 * MIN_RUNS_PER_LEVEL)
        return NULL;
    g_autoptr(run_set) set = runs_load(paths, true, NULL);
    for (guint i = 0; set && i < set->series->len; i++) {
        int timed = 0;
        for (int k = 0; k < set->count; k++)
            timed += !isnan(time_of(series_at(set, i)[k]));
        if (timed == set->count)
            return g_steal_pointer(&set);
    }
    return NULL;
}

bool show_reports(char **paths, const char *html, GError **error) {
    g_autoptr(table) t = table_open(&(table_files){.html = html}, NULL, error);
    if (!t)
        return false;
    g_autoptr(run_set) history = load_history(paths);
    g_autoptr(GString) unused = g_string_new("");
    if (history && !(table_begin(t, "history", history_columns, error) &&
                     write_history(history, (history_rule){MIN_STEP_PCT}, t, unused, unused,
                                   error) != EXIT_BAD_INPUT &&
                     show_file(history->runs[history->count - 1].path, t, error)))
        return false;
    for (; !history && *paths; paths++)
        if (!show_file(*paths, t, error))
            return false;
    if (!table_finish(t, true, error))
        return false;
    table_print_paths(t, table_console(t));
    return true;
}
