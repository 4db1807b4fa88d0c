/* `qbench report`: converts stored reports to a page or to JSON. */
#include "harness/cli/command.h"
#include "harness/track/track.h"

typedef struct {
    const char *html, *json[EXPORT_FORMS];
} conversions;

static const field fields[] = {
    {"html", &output_value, offsetof(conversions, html), "", "write a page here"},
    {"github-benchmark", &output_value, offsetof(conversions, json[FOR_GITHUB_BENCHMARK]), "",
     "write a run's times here, for github-action-benchmark's customSmallerIsBetter"},
    {"bencher", &output_value, offsetof(conversions, json[FOR_BENCHER_V0]), "",
     "write a run's times here, in version 0 of the Bencher Metric Format"},
    {"bencher-v1", &output_value, offsetof(conversions, json[FOR_BENCHER_V1]), "",
     "the same in version 1, which new Bencher projects take"},
    {0}};

static bool convert(const conversions *to, char **paths, GError **error) {
    if (!*paths)
        return fail(error, "name a CSV file that qbench wrote");
    g_autoptr(run_set) set = NULL;
    for (export_form form = 0; form < EXPORT_FORMS; form++) {
        if (!*to->json[form])
            continue;
        if (paths[1])
            return fail(error, "JSON is made from one report; join shards with 'qbench merge'");
        if (!set && !(set = runs_load(paths, false, error)))
            return false;
        if (!export_times(set, form, to->json[form], error))
            return false;
    }
    if (*to->html)
        return show_reports(paths, to->html, error);
    return set || fail(error, "say what to write: --html, --github-benchmark or --bencher");
}

static exit_code run(const void *options, char **words, GError **error) {
    return convert(options, words, error) ? EXIT_HOLDS : EXIT_BAD_INPUT;
}

const command report_command = {"report",
                                "FILE.csv... --html=FILE",
                                "make a page, or JSON for a tracking service, of stored reports",
                                sizeof(conversions),
                                (const option_group[]){{fields}, {0}},
                                .run = run};
