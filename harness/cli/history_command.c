/* `qbench history`: its options and output. The work is in track/history.c. */
#include "harness/cli/command.h"
#include "harness/track/track.h"

typedef struct {
    table_files files;
    float threshold_pct;
    bool keep_order;
} history_options;

static const field fields[] = {
    {"threshold", &positive_value, offsetof(history_options, threshold_pct),
     G_STRINGIFY(MIN_STEP_PCT), "the least step that matters, in percent", .max = 10000},
    {"keep-order", &boolean_value, offsetof(history_options, keep_order), "false",
     "take the reports in the order given, and not by their dates"},
    {"csv", &output_value, offsetof(history_options, files.csv), "",
     "write a row for each time here"},
    {"html", &output_value, offsetof(history_options, files.html), "", "write a page here"},
    {0}};

static exit_code run(const void *given, char **words, GError **error) {
    const history_options *options = given;
    if (!*words) {
        error_set(error, "name the reports of the runs");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(run_set) set = runs_load(words, !options->keep_order, error);
    g_autoptr(table) t = set ? table_open(&options->files, history_columns, error) : NULL;
    g_autoptr(GString) summary = g_string_new("");
    int timed = t ? write_history(set, options->threshold_pct, t, summary, error) : -1;
    if (timed == 0)
        table_keep_earlier_csv(t);
    if (timed < 0 || !table_finish(t, true, error))
        return EXIT_BAD_INPUT;
    fputs(summary->str, table_console(t));
    table_print_paths(t, table_console(t));
    return timed ? EXIT_HOLDS : EXIT_NOTHING_RAN;
}

const command history_command = {"history",
                                 "RUN.csv...",
                                 "name the runs at which problems' times stepped",
                                 sizeof(history_options),
                                 (const option_group[]){{fields}, {0}},
                                 .protects_run_reports = true,
                                 .run = run};
