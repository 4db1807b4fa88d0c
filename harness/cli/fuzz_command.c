/* `qbench fuzz`: its options and exit code. The work is in harness/fuzz. */
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/fuzz/fuzz.h"
#include "harness/fuzz/fuzz_report.h"
#include "harness/fuzz/sides.h"

typedef struct {
    side_options sides;
    const char *driver, *seconds, *out, *csv;
    int64_t problems, seed;
} fuzz_options;

#define AT(member) offsetof(fuzz_options, member)

static const field fuzz_fields[] = {
    {"driver", &text_value, AT(driver), "", "the one driver to fuzz (default: all)"},
    {"base", &text_value, AT(sides.base), "",
     "report only what this gets right: a oneDNN version, prefix or library, or a backend"},
    {"new", &text_value, AT(sides.new), "",
     "the same, for the side that is fuzzed against --base (default: --onednn and --backend)"},
    {"seconds", &text_value, AT(seconds), "", "how long to draw (default: 30, without --problems)"},
    {"problems", &integer_value, AT(problems), "0", "how many to draw, unless 0"},
    {"seed", &integer_value, AT(seed), "1", "decides the problems", .max = UINT32_MAX},
    {"out", &text_value, AT(out), "",
     "an empty or new folder for the findings (default: one under reports/)"},
    {"csv", &output_value, AT(csv), "", "a table with a row for each finding"},
    /* Shorter than in a run: random problems take milliseconds, and shrinking a hang waits out the
     * time-out at each step. */
    {"timeout", &positive_value, AT(sides.target.timeout), "10",
     "the seconds that one problem may take", .max = 1e6},
    {0}};

enum { USUAL_SECONDS = 30 };

static bool read_limits(const fuzz_options *o, campaign *c, GError **error) {
    float seconds = o->problems ? INFINITY : USUAL_SECONDS;
    if (*o->seconds && !parse_float(o->seconds, &seconds, error))
        return fail_within(error, "seconds: ");
    if (seconds <= 0)
        return fail(error, "seconds: give more than 0");
    c->seconds = seconds;
    c->problems = o->problems ? o->problems : INT64_MAX;
    c->seed = (uint32_t)o->seed;
    return !*o->driver || (c->only = driver_find(o->driver, error));
}

static exit_code run_fuzz(const void *options, char **words, GError **error) {
    const fuzz_options *o = options;
    if (*words)
        return bad_input(error, "fuzz takes only options, not '%.80s'", *words);
    g_auto(campaign) c = campaign_new();
    if (!read_limits(o, &c, error) || !open_sides(&o->sides, &c.pool, &c.base.pool, error))
        return EXIT_BAD_INPUT;
    warn_of_ignored_variables(target_pool_target(c.pool, 0));
    g_autoptr(fuzz_report) t = fuzz_report_open(&c, o->out, o->csv, error);
    if (!t)
        return EXIT_BAD_INPUT;
    bool complete = campaign_run(&c, fuzz_report_add, t, error);
    if (!fuzz_report_finish(t, complete, complete ? error : NULL))
        return EXIT_BAD_INPUT;
    /* The fuzzer looks for new defects, so STATUS_KNOWN never fails it, even on ordinary data. */
    if (c.findings->len > 0)
        return EXIT_WRONG;
    int64_t judged =
        c.counts[STATUS_PASS] + c.counts[STATUS_KNOWN] + c.base.left_out[LEFT_OUT_WRONG];
    return judged > 0 ? EXIT_HOLDS : EXIT_NOTHING_RAN;
}

const command fuzz_command = {
    .name = "fuzz",
    .usage = "[--base=LIB [--new=LIB]] [--driver=DRIVER] [--seconds=N | --problems=N] [--seed=N] "
             "[OPTION...]",
    .summary = "check random problems on every ISA, and shrink those that fail",
    .options_size = sizeof(fuzz_options),
    .groups = (const option_group[]){{fuzz_fields, 0},
                                     {library_fields, AT(sides.target)},
                                     {target_fields + 1, AT(sides.target)},
                                     {0}},
    .run = run_fuzz};
