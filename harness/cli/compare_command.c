/* `qbench compare`: its options. The work is in track/compare.c. */
#include "harness/cli/command.h"
#include "harness/gate/gate.h"
#include "harness/track/track.h"

static const field fields[] = {
    {"threshold", &positive_value, offsetof(compare_options, threshold_pct), "10",
     "the least change of time that matters, in percent", .max = 10000},
    {"noise", &positive_value, offsetof(compare_options, noise_pct), "30",
     "without a yardstick: the most that runs typically differ by here, in percent", .max = 1000},
    {"keep-order", &boolean_value, offsetof(compare_options, keep_order), "false",
     "take the last report as the new one, even if it is older"},
    {0}};

static void begin(const void *options) {
    comparison_invalidate_pass(&((const compare_options *)options)->files);
}

static exit_code run(const void *options, char **words, GError **error) {
    if (g_strv_length(words) >= 2)
        return compare_reports(words, options, error);
    return bad_input(error, "name two reports: the baseline, and then the new one");
}

const command compare_command = {
    "compare",
    "BASE.csv... NEW.csv",
    "gate a report on a stored baseline",
    sizeof(compare_options),
    (const option_group[]){{fields},
                           {comparison_fields, offsetof(compare_options, files)},
                           {allow_fields, offsetof(compare_options, files.allow)},
                           {0}},
    .protects_run_reports = true,
    .begin = begin,
    .run = run};
