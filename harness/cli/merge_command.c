/* `qbench merge`: its options. The work is in track/merge.c. */
#include "harness/cli/command.h"
#include "harness/gate/gate.h"
#include "harness/report/junit.h"
#include "harness/track/track.h"

static void begin(const void *options) {
    junit_invalidate_pass(((const report_options *)options)->junit);
}

static exit_code run(const void *options, char **words, GError **error) {
    if (*words)
        return merge_shards(words, options, error);
    return bad_input(error, "name the reports of the shards");
}

const command merge_command = {
    "merge",
    "SHARD.csv... [--csv=FILE]",
    "join the reports of a run's shards, and gate on the whole",
    sizeof(report_options),
    (const option_group[]){{report_fields}, {allow_fields, offsetof(report_options, allow)}, {0}},
    .begin = begin,
    .run = run};
