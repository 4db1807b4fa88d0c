/* The commands that work on stored reports: compare, history, merge and report. */
#pragma once

#include "harness/base/error.h"
#include "harness/report/comparison_report.h"
#include "harness/report/report.h"
#include "harness/report/table.h"
#include "harness/track/runs.h"

typedef struct {
    comparison_options files;
    float threshold_pct, noise_pct;
    bool keep_order;
} compare_options;

/* `qbench compare`: gates the last report on the others, which are runs of the baseline. */
exit_code compare_reports(char **paths, const compare_options *options, GError **error);

/* The smallest step that `history` reports, unless --threshold says otherwise. */
#define MIN_STEP_PCT 5

extern const char *const history_columns[];

typedef struct {
    double threshold_pct;
    int new_runs; /* a step to slower fails if this many last runs first showed it; 0 for no gate */
} history_rule;

/* `qbench history`: writes a row for each time of each problem, describes the steps in `text`, and
 * sums them up in `last_line`. Returns EXIT_BAD_INPUT for an error. */
exit_code write_history(const run_set *set, history_rule rule, table *t, GString *text,
                        GString *last_line, GError **error);

/* `qbench merge`: joins the reports of all the shards of a run, and gates on the whole. It reads
 * each file twice, and writes nothing unless the files belong together. */
exit_code merge_shards(char **paths, const report_options *options, GError **error);

/* `qbench report --html`: writes a page with a table for each CSV file, whichever command wrote it.
 * If the files are enough runs of the same problems to show a step, the page has their history and
 * the last run instead. */
bool show_reports(char **paths, const char *html, GError **error);

typedef enum { FOR_GITHUB_BENCHMARK, FOR_BENCHER_V0, FOR_BENCHER_V1, EXPORT_FORMS } export_form;

/* Writes the times of the set's last run as JSON for a tracking service. Fails if it has none. */
bool export_times(const run_set *set, export_form form, const char *path, GError **error);
