/* `qbench ab`: its options. The work is in harness/ab. */
#include "harness/ab/ab.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/gate/gate.h"

typedef struct {
    ab_options ab;
    selection_options selection;
} options;

#define AT(member) offsetof(options, ab.member)

static const field fields[] = {
    {"base", &text_value, AT(base), "", "a oneDNN version, prefix or library, or a backend"},
    {"new", &text_value, AT(new), "", "the same, for the side that is judged"},
    {"mode", &choice_value, AT(mode), "both", "check, time, or do both",
     .choices = (const char *const[]){"both", "check", "perf", NULL}},
    {"gate", &choice_value, AT(gate), "each",
     "fail on any slower problem, or only on the total of the times weighted by calls",
     .choices = (const char *const[]){"each", "total", NULL}},
    {"threshold", &positive_value, AT(threshold), "5", "the least change that counts, in percent",
     .max = 1000},
    {"budget", &float_value, AT(budget), "0",
     "seconds for all timing; 0 is 2 a problem, or 90 for --gate=total, and up to ten times that "
     "while the gate is undecided"},
    {"cold", &boolean_value, AT(cold), "false", "empty the caches before each timed call"},
    {"pin", &boolean_value, AT(pin), "true", "pin timed threads to cores"},
    {"seed", &integer_value, AT(seed), G_STRINGIFY(DEFAULT_SEED),
     "of the data and the coin tosses"},
    {"label", &free_text_value, AT(label), "", "free text for the report, such as a commit"},
    {0}};

static void begin(const void *given) {
    comparison_invalidate_pass(&((const options *)given)->ab.outputs);
}

static exit_code run(const void *given, char **words, GError **error) {
    const options *o = given;
    if (o->ab.budget < 0)
        return bad_input(error, "--budget: %g is negative; give seconds", o->ab.budget);
    g_autoptr(problem_list) problems = select_problems(&o->selection, words, error);
    return problems ? ab_run(&o->ab, problems, error) : EXIT_BAD_INPUT;
}

const command ab_command = {
    .name = "ab",
    .usage = "--base=LIB --new=LIB [OPTION...] PROBLEMS",
    .summary = "check two libraries or backends, and time them against each other",
    .options_size = sizeof(options),
    .groups = (const option_group[]){{fields, 0},
                                     {library_fields, AT(target)},
                                     {target_fields, AT(target)},
                                     {selection_fields, offsetof(options, selection)},
                                     {comparison_fields, AT(outputs)},
                                     {allow_fields, AT(outputs.allow)},
                                     {0}},
    .takes_problems = true,
    .begin = begin,
    .run = run};
