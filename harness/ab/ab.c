/* Opens both sides, and for each target checks the problems, has them timed, and reports. */
#include "harness/ab/ab.h"

#include "harness/ab/scheduler.h"
#include "harness/base/clock.h"
#include "harness/report/columns.h"
#include "harness/report/summary.h"
#include "harness/run/cost.h"
#include "harness/run/interrupt.h"
#include "harness/run/run.h"
#include "harness/run/target.h"
#include "harness/timing/machine.h"

/* The default budget, and how far it may be extended while the gate is undecided. A total's
 * precision depends on the time, and hardly on the number of problems. */
enum {
    SECONDS_PER_TOTAL = 90,
    SECONDS_PER_PROBLEM = 2,
    MIN_SECONDS = 10,
    EXTENSION_FACTOR = 10,
    MIN_EXTENDED_SECONDS = 180
};

/* The context of keep_result(), which stores the results of one side's checks. */
typedef struct {
    ab_problem *next;
    int side;
    GStringChunk *strings;
} check_sink;

static bool keep_result(void *context, const result *r, GError **error) {
    (void)error;
    check_sink *into = context;
    into->next++->results[into->side] = result_copy(r, into->strings);
    return true;
}

static bool check_side(const ab_options *options, const problem_list *problems, const target *t,
                       const resource_needs *needs, check_sink into, GError **error) {
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof *t);
    g_array_append_vals(targets, t, 1);
    job job_template = {JOB_RUN, .check = options->mode != AB_PERF,
                        .time = options->mode == AB_PERF, .seed = (uint64_t)options->seed};
    run_spec spec = {{problems, &job_template, .jobs = needs->workers, needs->is_short_of_memory},
                     targets,
                     result_new(),
                     .copy_gbps = NAN,
                     .cache_bytes = NAN,
                     keep_result,
                     &into};
    spec.common.label = options->label;
    return run_problems(&spec, error);
}

static void note_libraries(comparison_report *rep, const ab_problem *e) {
    for (int side = BASE; side < SIDES; side++) {
        g_autoptr(GString) library = g_string_new("");
        print_library(library, &e->results[side]);
        comparison_note(rep, "%s: %s", side == BASE ? "Base" : "New", library->str);
    }
}

static void note_method(comparison_report *rep, const scheduler *c, const ab_problem *compared,
                        size_t count, double seconds) {
    int most_pairs = 0, undersampled = 0;
    for (const ab_problem *e = compared; e < compared + count; e++) {
        most_pairs = MAX(most_pairs, e->pairs);
        undersampled +=
            e->comparison.verdict == VERDICT_INCONCLUSIVE && e->pairs < c->test.least_pairs;
    }
    if (most_pairs > 0)
        comparison_note(
            rep,
            "Timed in turns with %s caches, in up to %d process pairs a problem, for "
            "%.1f s of a budget of %.3g s that may stretch to %.3g s. The threshold is %.3g%%.",
            c->cold ? "cold" : "warm", most_pairs, seconds, c->budget, c->most_seconds,
            100 * expm1(c->test.threshold));
    if (undersampled > 0 && !c->gates_total)
        comparison_note(rep,
                        "The budget ran out before %d of the problems had the %d pairs that any "
                        "verdict needs. Raise --budget.",
                        undersampled, c->test.least_pairs);
}

/* Compares the sides on one ISA cap and thread count. The rows are reported even if the timing is
 * cut short. */
static bool compare_targets(const ab_options *options, const problem_list *problems,
                            const resource_needs *needs, bool is_first, scheduler *c,
                            comparison_report *rep, GError **error) {
    size_t count = problems->entries->len;
    g_autofree ab_problem *compared = g_new0(ab_problem, count);
    if (c->is_timed)
        machine_warn(c->targets[NEW].setup.threads);
    for (int side = BASE; side < SIDES; side++)
        if (!check_side(options, problems, &c->targets[side], needs,
                        (check_sink){compared, side, c->strings}, error))
            return false;
    if (is_first && count > 0)
        note_libraries(rep, compared);

    int64_t started = now_ns();
    total_time total;
    bool ok = scheduler_run(c, compared, count, &total, error);
    if (count > 0)
        comparison_set_total(rep, &total, &compared->results[NEW]);
    if (ok)
        note_method(rep, c, compared, count, (double)(now_ns() - started) / NS_PER_SECOND);
    for (size_t i = 0; i < count; i++)
        if (!comparison_add(rep, &compared[i].comparison, ok ? error : NULL))
            return false;
    return ok;
}

/* The repro for a failure during the timing, without its problem. It is an `ab` command, since a
 * plain run makes fewer calls and might not repeat the failure. The side that failed is given as
 * --new. */
static const char *command_for(const ab_options *options, int side, const target *t) {
    const char *names[SIDES] = {options->base, options->new};
    g_autoptr(GString) command = g_string_new(t->variables);
    g_string_append(command, *t->variables ? " qbench ab" : "qbench ab");
    print_shell_word(g_string_append(command, " --base="), names[!side]);
    print_shell_word(g_string_append(command, " --new="), names[side]);
    /* --onednn is for both sides, so it is the user's and not this side's. */
    if (*options->target.onednn)
        print_shell_word(g_string_append(command, " --onednn="), options->target.onednn);
    g_string_append_printf(command, "%s --seed=%" G_GINT64_FORMAT "%s",
                           t->flags + t->backend_flags_length, options->seed,
                           options->cold ? " --cold" : "");
    return g_intern_string(command->str);
}

static bool check_options(const ab_options *options, const problem_list *problems, GError **error) {
    if (!*options->base || !*options->new)
        return fail(error, "ab needs --%s: a oneDNN version, prefix or library, or a backend",
                    *options->base ? "new" : "base");
    if (options->gate != AB_GATE_TOTAL)
        return true;
    if (options->mode == AB_CHECK)
        return fail(error, "--gate=total is about times, and --mode=check takes none");
    for (size_t i = 1; i < problems->entries->len; i++)
        if ((list_at(problems, i)->calls > 0) != (list_at(problems, 0)->calls > 0))
            return fail(error,
                        "--gate=total needs calls for every problem or for none, and %s has none",
                        list_at(problems, list_at(problems, 0)->calls > 0 ? i : 0)->text);
    return true;
}

static double default_budget(const ab_options *options, int rows, guint targets) {
    return options->gate == AB_GATE_TOTAL ? SECONDS_PER_TOTAL * targets
                                          : fmax(rows * SECONDS_PER_PROBLEM, MIN_SECONDS);
}

exit_code ab_run(const ab_options *options, const problem_list *problems, GError **error) {
    resource_needs needs;
    if (!check_options(options, problems, error) || !check_resources(problems, &needs, error))
        return EXIT_BAD_INPUT;
    interrupts_defer();
    target_options chosen = options->target;
    chosen.is_timed = options->mode != AB_CHECK;
    g_autoptr(GArray) base = open_side(&chosen, "base", options->base, error);
    g_autoptr(GArray) new = base ? open_side(&chosen, "new", options->new, error) : NULL;
    if (!new || !sides_match(base, new, error))
        return EXIT_BAD_INPUT;
    int rows = (int)(problems->entries->len * base->len);
    warn_of_ignored_variables(&g_array_index(new, target, 0));
    g_autoptr(gate) g = gate_new((gate_options){
        GATE_OF_TWO_SIDES, options->outputs.allow, slowdown_limit(options->threshold),
        "raise --budget", options->gate == AB_GATE_TOTAL, problems->other_shards_pct});
    comparison_report *rep = comparison_open(&options->outputs, g, "ab", rows, error);
    if (!rep)
        return EXIT_BAD_INPUT;

    double budget =
        options->budget > 0 ? options->budget : default_budget(options, rows, base->len);
    double most_seconds =
        options->budget > 0 ? budget : fmax(EXTENSION_FACTOR * budget, MIN_EXTENDED_SECONDS);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 16);
    bool ok = true;
    for (guint i = 0; ok && i < base->len; i++) {
        scheduler c = {.targets = {g_array_index(base, target, i), g_array_index(new, target, i)},
                       .test = sequential_test_for(rows, options->threshold),
                       .is_checked = options->mode != AB_PERF,
                       .is_timed = options->mode != AB_CHECK,
                       .gate = g,
                       .budget = budget / base->len,
                       .most_seconds = most_seconds / base->len,
                       .cold = options->cold,
                       .pin = options->pin,
                       .gates_total = options->gate == AB_GATE_TOTAL,
                       .judges_creation = !has_word(options->outputs.allow, "slow-creation"),
                       .seed = (uint64_t)options->seed,
                       .strings = strings};
        for (int side = BASE; side < SIDES; side++)
            c.commands[side] = command_for(options, side, &c.targets[side]);
        ok = compare_targets(options, problems, &needs, i == 0, &c, rep, error);
    }
    exit_code code = comparison_close(rep, ok, ok ? error : NULL);
    return ok ? code : EXIT_BAD_INPUT;
}
