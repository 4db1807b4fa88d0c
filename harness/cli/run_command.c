/* `qbench run`, the default command: checks and times problems, and writes a report. */
#include "harness/ab/yardstick.h"
#include "harness/base/hash.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/gate/gate.h"
#include "harness/problem/driver.h"
#include "harness/report/junit.h"
#include "harness/run/cost.h"
#include "harness/run/library.h"
#include "harness/run/run.h"
#include "harness/run/target.h"
#include "harness/timing/machine.h"
#include "harness/track/baseline.h"

typedef enum { MODE_BOTH, MODE_CHECK, MODE_PERF, MODE_LIST } mode;

typedef struct {
    mode mode;
    int64_t seed, jobs;
    const char *label, *impl, *skip_impl, *yardstick;
    float budget;
    bool cold, pin, same_bits, no_reference;
    selection_options selection;
    target_options target;
    report_options report;
} run_options;

/* Also accepts benchdnn's letters for the modes. */
static bool mode_parse(const field *f, const char *text, void *value, GError **error) {
    static const struct {
        const char *benchdnn, *own;
    } modes[] = {{"CP", "both"}, {"C", "check"}, {"R", "check"}, {"I", "check"},
                 {"P", "perf"},  {"F", "perf"},  {"L", "list"}};
    int index = FIND_ROW(modes, text, "", NULL);
    return choice_value.parse(f, index < 0 ? text : modes[index].own, value, error);
}

static const value_type mode_value = {"", sizeof(mode), .parse = mode_parse};

#define AT(member) offsetof(run_options, member)

static const field fields[] = {
    {"mode", &mode_value, AT(mode), "both",
     "check and then time, do one of those, or list the problems",
     .choices = (const char *const[]){"both", "check", "perf", "list", NULL}},
    {"label", &free_text_value, AT(label), "", "free text for the report, such as a commit"},
    {"seed", &integer_value, AT(seed), G_STRINGIFY(DEFAULT_SEED), "of the data"},
    {"impl", &text_value, AT(impl), "",
     "take the first implementation whose name has one of these words; all takes each in turn"},
    {"skip-impl", &free_text_value, AT(skip_impl), "",
     "pass over those whose names have one of these"},
    {"no-reference", &boolean_value, AT(no_reference), "false",
     "fail a problem that falls back to a reference implementation"},
    {"same-bits", &boolean_value, AT(same_bits), "false",
     "execute four times, and require identical outputs"},
    {"fail-fast", &boolean_value, AT(report.fail_fast), "false", "stop at the first failure"},
    {"jobs", &integer_value, AT(jobs), "0",
     "workers that run at once in --mode=check; 0 suits the cores and the memory", .max = 256},
    {"cold", &boolean_value, AT(cold), "false", "empty the caches before each timed call"},
    {"pin", &boolean_value, AT(pin), "true", "pin timed threads to cores"},
    {"yardstick", &text_value, AT(yardstick), "",
     "a library or backend to time each problem against, for compare and history"},
    {"budget", &positive_value, AT(budget), NULL,
     "the seconds for that (default: 4 a problem, and at least 30)", .max = 1e9},
    {0}};

static exit_code list_problems(const problem_list *list) {
    for (size_t i = 0; i < list->entries->len; i++) {
        const listed_problem *entry = list_at(list, i);
        printf("%s%s%s\n", entry->text, *entry->name ? "  # " : "", entry->name);
    }
    if (list->entries->len == 0)
        fputs("qbench: no problem is selected\n", stderr);
    return list->entries->len ? EXIT_HOLDS : EXIT_NOTHING_RAN;
}

static bool describe_jobs(const run_options *o, job *job_template, GError **error) {
    *job_template = (job){.check = o->mode != MODE_PERF,
                          .time = o->mode != MODE_CHECK,
                          .cold = o->cold,
                          .same_bits = o->same_bits,
                          .no_reference = o->no_reference,
                          .seed = (uint64_t)o->seed};
    if (o->same_bits && !job_template->check)
        return fail(error, "--same-bits is a check, and --mode=perf makes none");
    if (*o->yardstick && (!job_template->time || same_word(o->impl, "all")))
        return fail(error, "--yardstick times one implementation of each problem, so it goes with "
                           "neither --mode=check nor --impl=all");
    if (o->budget > 0 && !*o->yardstick)
        return fail(error, "--budget is the time for a --yardstick, and none is given");
    return (g_strlcpy(job_template->impl, same_word(o->impl, "all") ? "" : o->impl, WORD_SIZE) <
                WORD_SIZE &&
            g_strlcpy(job_template->skip_impl, o->skip_impl, WORD_SIZE) < WORD_SIZE) ||
           fail(error, "--impl and --skip-impl take at most %d characters", WORD_SIZE - 1);
}

static void prepare_timing(run_spec *spec, GArray *targets, bool pin, double most_bytes) {
    int most_threads = 0;
    for (guint i = 0; i < targets->len; i++) {
        target *t = &g_array_index(targets, target, i);
        most_threads = MAX(most_threads, t->setup.threads);
        if (pin)
            machine_places(t->setup.threads, t->places, sizeof t->places);
    }
    machine_warn(most_threads);
    spec->cache_bytes = machine_cache_bytes();
    if (most_bytes > spec->cache_bytes)
        spec->copy_gbps = machine_copy_gbps(most_threads);
}

static const char *subject_of(const problem_list *list) {
    for (size_t i = 1; i < list->entries->len; i++)
        if (list_at(list, i)->driver != list_at(list, 0)->driver)
            return "run";
    return list->entries->len ? list_at(list, 0)->driver->name : "run";
}

/* The `options` column: the options that change what a row means. Files are given by the hash of
 * their contents, since paths differ between machines. */
static char *describe_options(const run_options *o, const job *job_template) {
    GString *out = g_string_new(same_word(o->impl, "all") ? " --impl=all" : "");
    print_job_options(out, job_template);
    g_string_append(out, job_template->time && !o->pin ? " --pin=false" : "");
    g_string_append(out, o->target.strict ? " --strict" : "");
    if (*o->target.known_issues && !o->target.strict)
        g_string_append_printf(out, " --known-issues=%s", hash_files(o->target.known_issues).text);
    if (*o->report.baseline)
        g_string_append_printf(out, " --baseline=%s", hash_files(o->report.baseline).text);
    return g_strchug(g_string_free(out, false));
}

/* The BY_ flags that tell this run's rows apart. */
static int key_for(const run_spec *spec) {
    const target *first = &g_array_index(spec->targets, target, 0);
    int by = spec->work.every_implementation ? BY_IMPL : 0;
    for (const target *t = first; t < first + spec->targets->len; t++)
        by |= (strcmp(t->setup.isa.text, first->setup.isa.text) != 0 ? BY_ISA : 0) |
              (t->setup.threads != first->setup.threads ? BY_THREADS : 0);
    return by;
}

static exit_code run_and_report(const run_options *o, run_spec *spec, const GArray *yardsticks,
                                GError **error) {
    const problem_list *list = spec->work.problems;
    bool is_shard = o->selection.shard.count > 1;
    report_options outputs = o->report;
    outputs.may_be_empty = is_shard && list->fingerprint != 0;
    outputs.other_shards_pct = list->other_shards_pct;
    g_autoptr(baseline) base = baseline_load(outputs.baseline, key_for(spec), error);
    report *rep = base ? report_open(&outputs, subject_of(list), error) : NULL;
    if (!rep)
        return EXIT_BAD_INPUT;
    g_autofree yardstick_row *measured =
        yardsticks ? yardstick_measure(spec, yardsticks, o->budget, error) : NULL;
    spec->yardstick_rows = measured;
    baseline_attach(base, rep);
    spec->sink = baseline_add;
    spec->context = base;
    spec->is_stopped = report_stop_flag(rep);
    for (guint i = 0; i < spec->targets->len; i++)
        g_array_index(spec->targets, target, i).may_use_stdout = !report_uses_stdout(rep);
    bool complete = !*error && run_problems(spec, error) &&
                    baseline_finish(base, is_shard ? list : NULL, error);
    exit_code code = report_close(rep, complete, error);
    if (!*error)
        output_mark_begun(outputs.csv, false);
    return code;
}

static void begin(const void *options) {
    const run_options *o = options;
    if (o->mode == MODE_LIST)
        return;
    junit_invalidate_pass(o->report.junit);
    if (o->selection.shard.count > 1)
        output_mark_begun(o->report.csv, true);
}

static exit_code run(const void *options, char **words, GError **error) {
    const run_options *o = options;
    g_autoptr(problem_list) list = select_problems(&o->selection, words, error);
    if (!list || o->mode == MODE_LIST)
        return list ? list_problems(list) : EXIT_BAD_INPUT;
    job job_template;
    resource_needs needs;
    if (!describe_jobs(o, &job_template, error) || !check_resources(list, &needs, error))
        return EXIT_BAD_INPUT;
    target_options chosen = o->target;
    chosen.is_timed = job_template.time;
    g_autoptr(GArray) targets = targets_from(&chosen, error);
    /* The first target is about to get its workers anyway. */
    if (!targets || !probe_targets(targets, 1, error))
        return EXIT_BAD_INPUT;
    g_autoptr(GArray) yardsticks =
        *o->yardstick ? yardstick_open(&chosen, o->yardstick, targets, error) : NULL;
    if (*error)
        return EXIT_BAD_INPUT;
    warn_of_ignored_variables(&g_array_index(targets, target, 0));
    g_autofree char *set =
        g_strdup_printf("set-%012" G_GINT64_MODIFIER "x",
                        hash_word(hash_word(list->fingerprint, o->mode), job_template.seed) >> 16);
    g_autofree char *described = describe_options(o, &job_template);
    run_spec spec = {{list, &job_template, same_word(o->impl, "all"),
                      o->jobs ? (int)o->jobs : needs.workers, needs.is_short_of_memory},
                     targets,
                     result_new(),
                     .copy_gbps = NAN,
                     .cache_bytes = NAN};
    spec.common.label = o->label;
    spec.common.set = set;
    spec.common.options = described;
    spec.common.shard = (int)o->selection.shard.index;
    spec.common.shards = (int)o->selection.shard.count;
    if (job_template.time)
        prepare_timing(&spec, targets, o->pin, needs.bytes);
    return run_and_report(o, &spec, yardsticks, error);
}

const command run_command = {
    .name = "run",
    .usage = "[--driver=DRIVER] {--batch=FILE... | [--FIELD=VALUE...] SIZES...} [OPTION...]",
    .summary = "check problems against the reference, time them, and write a report",
    .options_size = sizeof(run_options),
    .groups = (const option_group[]){{fields, 0},
                                     {report_fields, AT(report)},
                                     {allow_fields, AT(report.allow)},
                                     {selection_fields, AT(selection)},
                                     {library_fields, AT(target)},
                                     {target_fields, AT(target)},
                                     {0}},
    .takes_problems = true,
    .begin = begin,
    .run = run};
