/* `qbench history`: its options and output. The work is in track/history.c. */
#include "harness/cli/command.h"
#include "harness/track/track.h"

typedef struct {
    table_files files;
    float threshold_pct;
    bool keep_order, fail_on_step;
    int64_t new_runs;
} history_options;

static const field fields[] = {
    {"threshold", &positive_value, offsetof(history_options, threshold_pct),
     G_STRINGIFY(MIN_STEP_PCT), "the least step that matters, in percent", .max = 10000},
    {"keep-order", &boolean_value, offsetof(history_options, keep_order), "false",
     "take the reports in the order given, and not by their dates"},
    {"fail-on-step", &boolean_value, offsetof(history_options, fail_on_step), "false",
     "exit 4 for a step to slower that the new reports are the first to show"},
    {"new-runs", &integer_value, offsetof(history_options, new_runs), "1",
     "how many of the last reports are new to --fail-on-step", .min = 1, .max = 1000000},
    {"csv", &output_value, offsetof(history_options, files.csv), "",
     "write a row for each time here"},
    {"html", &output_value, offsetof(history_options, files.html), "", "write a page here"},
    {0}};

static exit_code run(const void *given, char **words, GError **error) {
    const history_options *options = given;
    if (!*words)
        return bad_input(error, "name the reports of the runs");
    g_autoptr(run_set) set = runs_load(words, !options->keep_order, error);
    g_autoptr(table) t = set ? table_open(&options->files, history_columns, error) : NULL;
    g_autoptr(GString) summary = g_string_new(""), last_line = g_string_new("");
    history_rule rule = {options->threshold_pct,
                         options->fail_on_step ? (int)options->new_runs : 0};
    exit_code code = t ? write_history(set, rule, t, summary, last_line, error) : EXIT_BAD_INPUT;
    if (code == EXIT_NOTHING_RAN)
        table_keep_earlier_csv(t);
    if (code == EXIT_BAD_INPUT || !table_finish(t, true, error))
        return EXIT_BAD_INPUT;
    fputs(summary->str, table_console(t));
    table_print_paths(t, table_console(t));
    fprintf(table_console(t), "%s\n", last_line->str);
    return code;
}

const command history_command = {"history",
                                 "RUN.csv...",
                                 "name the runs at which problems' times stepped",
                                 sizeof(history_options),
                                 (const option_group[]){{fields}, {0}},
                                 .protects_run_reports = true,
                                 .run = run};
