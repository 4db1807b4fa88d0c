/* Exports a run's times for github-action-benchmark and Bencher. See docs/tracking.md. */
#include "harness/track/track.h"

#include "harness/report/output.h"

#include <jansson.h>
#include <stdlib.h>

/* Bencher accepts names of up to 1024 characters. The id keeps a truncated name unique. */
static char *benchmark_name(const result *r, const char *suffix) {
    g_autofree char *name = g_strdup_printf("%.700s [%.100s%.200s]", r->problem, r->id, suffix);
    return g_utf8_make_valid(name, -1);
}

static void add_time(json_t *all, export_form form, const result *r, const char *suffix) {
    g_autofree char *name = benchmark_name(r, suffix);
    double us = r->figures.time_us;
    double half_us = isfinite(r->figures.spread_pct) ? us * r->figures.spread_pct / 200 : 0;
    if (form == FOR_GITHUB_BENCHMARK) {
        g_autofree char *range = g_strdup_printf("± %.3g", half_us);
        g_autofree char *extra =
            g_strdup_printf("%s\n%s %s\n%s\n%s, threads: %d", r->name, r->backend, r->library,
                            r->impl, r->isa, r->threads);
        json_array_append_new(all,
                              json_pack("{ss ss sf ss ss}", "name", name, "unit", "us", "value", us,
                                        "range", range, "extra", g_strstrip(extra)));
        return;
    }
    /* Bencher's latency is in nanoseconds. */
    json_t *measures = json_pack("{s{sf sf sf}}", "latency", "value", 1e3 * us, "lower_value",
                                 1e3 * MAX(us - half_us, 0), "upper_value", 1e3 * (us + half_us));
    json_object_set_new(
        all, name, form == FOR_BENCHER_V0 ? measures : json_pack("[{so}]", "measures", measures));
}

bool export_times(const run_set *set, export_form form, const char *path, GError **error) {
    json_auto_t *all = form == FOR_GITHUB_BENCHMARK ? json_array() : json_object();
    for (guint i = 0; i < set->series->len; i++) {
        const result *r = series_at(set, i)[set->count - 1];
        if (r && !isnan(time_of(r)))
            add_time(all, form, r, set->suffixes->pdata[i]);
    }
    if (json_array_size(all) + json_object_size(all) == 0)
        return fail(error, "%s has no times to export", set->runs[set->count - 1].path);
    char *json = json_dumps(all, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    g_autoptr(GString) text = g_string_append_c(g_string_new(json), '\n');
    free(json);
    g_autoptr(output) file = output_open(path, error);
    return file && output_put(file, text, error);
}
