/* Loads stored reports, and matches their rows. */
#include "harness/track/runs.h"

#include "harness/report/columns.h"
#include "harness/stored/results.h"

#include <string.h>

/* Losing the CPU for this share of a time makes it 25% longer, which is the slowdown that the gate
 * must rule out. */
enum { MAX_LOAD_PCT = 20 };

/* Older reports have only wait_pct. */
bool met_load(const result *r) {
    return fmax(r->figures.load_pct, r->figures.wait_pct) > MAX_LOAD_PCT;
}

bool were_timed_alike(const result *a, const result *b) {
    return g_ascii_strcasecmp(a->cpu, b->cpu) == 0 && g_ascii_strcasecmp(a->isa, b->isa) == 0 &&
           a->threads == b->threads &&
           !strstr(a->options, "--cold") == !strstr(b->options, "--cold");
}

static bool most_met_load(const stored_run *run) {
    int balance = 0;
    for (const result *r = first_row(run); r < first_row(run) + run->rows->len; r++)
        if (!isnan(time_of(r)))
            balance += met_load(r) ? 1 : -1;
    return balance > 0;
}

static bool keep_row(void *context, const result *r, GError **error) {
    (void)error;
    run_set *set = context;
    result kept = result_copy(r, set->strings);
    g_array_append_val(set->runs[set->count - 1].rows, kept);
    return true;
}

char *key_of(const result *r, int by) {
    GString *key = g_string_new(r->id);
    if (by & BY_ISA)
        g_string_append_printf(key, " %s", r->isa);
    if (by & BY_THREADS)
        g_string_append_printf(key, " threads=%d", r->threads);
    if (by & BY_IMPL)
        g_string_append_printf(key, " %s", r->impl);
    return g_string_free(key, false);
}

static guint distinct_keys(const stored_run *run, int by) {
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->rows->len; i++)
        g_hash_table_add(keys, key_of(first_row(run) + i, by));
    return g_hash_table_size(keys);
}

static int needed_key(const stored_run *run) {
    if (distinct_keys(run, 0) == run->rows->len)
        return 0;
    guint most = distinct_keys(run, BY_ALL);
    int by = 0;
    while (distinct_keys(run, by) < most)
        by++;
    return by;
}

int runs_needed_key(const run_set *set) {
    int by = 0;
    for (int k = 0; k < set->count; k++)
        by |= needed_key(&set->runs[k]);
    return by;
}

static void line_up(run_set *set) {
    int by = runs_needed_key(set);
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* The last run is taken first, so that the series are in its order. */
    for (int k = set->count - 1; k >= 0; k--)
        for (guint i = 0; i < set->runs[k].rows->len; i++) {
            const result *r = first_row(&set->runs[k]) + i;
            g_autofree char *plain = key_of(r, by), *key = g_strdup(plain);
            const result **series;
            for (int n = 2; (series = g_hash_table_lookup(found, key)) && series[k]; n++) {
                g_free(key);
                key = g_strdup_printf("%s #%d", plain, n);
            }
            if (!series) {
                series = g_new0(const result *, (size_t)set->count);
                g_ptr_array_add(set->series, series);
                g_ptr_array_add(set->suffixes,
                                g_string_chunk_insert_const(set->strings, key + strlen(r->id)));
                g_hash_table_insert(found, g_steal_pointer(&key), series);
            }
            series[k] = r;
        }
}

static GDateTime *date_of(const stored_run *run) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    return g_date_time_new_from_iso8601(first_row(run)->date, utc);
}

bool run_is_older(const stored_run *a, const stored_run *b) {
    g_autoptr(GDateTime) date_a = date_of(a), date_b = date_of(b);
    return date_a && date_b && g_date_time_compare(date_a, date_b) < 0;
}

static int earlier_first(gconstpointer a, gconstpointer b, gpointer unused) {
    (void)unused;
    g_autoptr(GDateTime) date_a = date_of(a), date_b = date_of(b);
    return g_date_time_compare(date_a, date_b);
}

static bool sort_by_date(run_set *set, GError **error) {
    for (int k = 0; k < set->count; k++) {
        g_autoptr(GDateTime) date = date_of(&set->runs[k]);
        if (!date)
            return fail(error,
                        "%s: the date '%.80s' is not like 2025-01-31T12:00:00Z; name the reports "
                        "in order to 'qbench history --keep-order'",
                        set->runs[k].path, first_row(&set->runs[k])->date);
    }
    g_qsort_with_data(set->runs, set->count, sizeof *set->runs, earlier_first, NULL);
    return true;
}

run_set *runs_load(char **paths, bool by_date, GError **error) {
    g_autoptr(run_set) set = g_new(run_set, 1);
    *set = (run_set){.runs = g_new0(stored_run, g_strv_length(paths)),
                     .series = g_ptr_array_new_with_free_func(g_free),
                     .suffixes = g_ptr_array_new(),
                     .strings = g_string_chunk_new(1 << 16)};
    for (; *paths; paths++) {
        stored_run *run = &set->runs[set->count++];
        *run = (stored_run){*paths, g_array_new(false, false, sizeof(result))};
        read_options options = {.missing_rows = &run->missing_rows};
        if (!report_read(*paths, options, keep_row, set, error))
            return NULL;
        run->was_overloaded = most_met_load(run);
    }
    if (by_date && !sort_by_date(set, error))
        return NULL;
    line_up(set);
    return g_steal_pointer(&set);
}

void runs_free(run_set *set) {
    for (int k = 0; k < set->count; k++)
        g_array_unref(set->runs[k].rows);
    g_free(set->runs);
    g_ptr_array_unref(set->series);
    g_ptr_array_unref(set->suffixes);
    g_string_chunk_free(set->strings);
    g_free(set);
}

static qb_text setting_of(const result *r, int which) {
    qb_text setting;
    if (which == 2)
        snprintf(setting.text, sizeof setting.text, "%d", r->threads);
    else
        g_strlcpy(setting.text, which == 0 ? r->cpu : r->isa, sizeof setting.text);
    return setting;
}

static char *first_difference(const run_set *set, int which) {
    static const char *const names[] = {"CPU", "ISA", "number of threads"};
    for (guint i = 0; i < set->series->len; i++) {
        const result **series = series_at(set, i);
        for (int k = 1; k < set->count; k++) {
            if (!series[k - 1] || !series[k])
                continue;
            qb_text a = setting_of(series[k - 1], which), b = setting_of(series[k], which);
            if (g_ascii_strcasecmp(a.text, b.text) != 0)
                return g_strdup_printf("Warning: the %s differs: %s in %s, and %s in %s.",
                                       names[which], a.text, set->runs[k - 1].path, b.text,
                                       set->runs[k].path);
        }
    }
    return NULL;
}

GStrv runs_warnings(const run_set *set) {
    GStrv warnings = g_new0(char *, (size_t)set->count + 4), next = warnings;
    for (int which = 0; which < 3; which++)
        if ((*next = first_difference(set, which)))
            next++;
    for (int k = 0; k < set->count; k++)
        if (set->runs[k].missing_rows)
            *next++ = g_strdup_printf("Warning: %s lacks %d of the rows that its run wrote.",
                                      set->runs[k].path, set->runs[k].missing_rows);
    return warnings;
}
