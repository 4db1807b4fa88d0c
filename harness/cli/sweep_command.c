/* `qbench sweep`: measures the error of an elementwise function or a conversion on every input. See
 * docs/accuracy.md. */
#include "harness/cli/sweep_command.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/gate/gate.h"
#include "harness/report/columns.h"
#include "harness/report/progress_bar.h"
#include "harness/report/summary.h"
#include "harness/run/run.h"
#include "harness/run/target.h"
#include "harness/sweep/band.h"
#include "harness/sweep/sweep.h"

_Static_assert(MAX_JOB_BANDS * sizeof(band) <= MAX_REASON_TEXT, "a job's bands fit its outcome");

typedef struct {
    sweep_subjects subjects;
    target_options target;
    int64_t stride;
    const char *from, *to, *csv, *html, *allow;
    char impl[WORD_SIZE];
} sweep_options;

#define AT(member) offsetof(sweep_options, member)

static const field sweep_fields[] = {
    {"stride", &integer_value, AT(stride), "1",
     "take every Nth bit pattern; a prime varies the low bits", .min = 1, .max = UINT32_MAX},
    {"from", &text_value, AT(from), "", "the least input to take"},
    {"to", &text_value, AT(to), "", "the greatest input to take"},
    {"impl", &word_value, AT(impl), "", "take the first implementation with this in its name"},
    {"csv", &output_value, AT(csv), "",
     "the table, a row a binade (default: a file under reports/)"},
    {"html", &output_value, AT(html), "", "a page that plots the error against the input"},
    {0}};

typedef struct {
    const sweep_options *options;
    float from, to;
    table *table;
    gate *gate;
    GStringChunk *strings;
} sweep_state;

/* The combined results of one problem's jobs. */
typedef struct {
    sweep_result found;
    GString *known, *known_ordinary;
} totals;

static void skip(sweep_state *s, result *row, status why, const char *reason) {
    row->status = why;
    row->reason = g_string_chunk_insert_const(s->strings, reason);
}

/* The type of the swept tensor. If the plan rejects the problem, it marks the row as skipped and
 * returns QB_NO_TYPE. */
static qb_type input_type(sweep_state *s, result *row) {
    g_autofree problem *p = g_new(problem, 1);
    g_autofree plan *pl = g_new(plan, 1);
    problem_parse(p, row->problem, NULL);
    plan_make(pl, p);
    if (pl->state == PLAN_READY)
        return swept_operand(pl)->tensor.type;
    skip(s, row, pl->state == PLAN_UNSUPPORTED ? STATUS_UNSUPPORTED : STATUS_INVALID,
         pl->reason.text);
    return QB_NO_TYPE;
}

static void take_outcome(sweep_state *s, totals *t, const outcome *o) {
    result *row = &t->found.row;
    row->impl = g_string_chunk_insert_const(s->strings, o->impl.text);
    add_words(t->known, o->known_hit.text);
    add_words(t->known_ordinary, o->known_ordinary.text);
    if (o->status != STATUS_PASS) {
        describe_outcome(row, o);
        *row = result_copy(row, s->strings);
    }
    for (size_t at = 0; at < o->payload_size; at += sizeof(band)) {
        band b;
        memcpy(&b, o->reason + at, sizeof b);
        bands_add(t->found.bands, &b);
    }
}

static bool run_jobs(sweep_state *s, worker *w, totals *t, GError **error) {
    sweep_result *r = &t->found;
    qb_type type = input_type(s, &r->row);
    if (type == QB_NO_TYPE)
        return true;
    g_autoptr(GArray) runs = code_runs(type, s->from, s->to, (uint64_t)r->stride);
    if (runs->len == 0)
        skip(s, &r->row, STATUS_INVALID, "the type has no value between --from and --to");
    job j = {JOB_SWEEP, .stride = (uint64_t)r->stride};
    outcome o;
    g_strlcpy(j.impl, s->options->impl, sizeof j.impl);
    g_strlcpy(j.problem, r->row.problem, sizeof j.problem);
    progress_bar bar = progress_bar_begin(stderr);
    bool ok = true;
    for (guint i = 0; ok && i < runs->len && r->row.status == STATUS_PASS; i++) {
        j.first = g_array_index(runs, code_run, i).first;
        j.count = g_array_index(runs, code_run, i).count;
        ok = worker_do(w, &j, &o, error);
        if (ok)
            take_outcome(s, t, &o);
        if (bar.is_terminal)
            progress_bar_show(&bar, (int)i + 1, (int)runs->len, bands_gated_total(r->bands).wrong);
    }
    progress_bar_clear(&bar);
    return ok;
}

/* Derives the problem's status from its bands, and passes it to the gate. */
static void conclude(sweep_state *s, totals *t, GString *cause) {
    result *row = &t->found.row;
    band all = bands_gated_total(t->found.bands);
    bool is_unjudged = row->status == STATUS_PASS && all.inputs == all.unjudged;
    bool is_explained = !all.wrong && (row->status == STATUS_PASS || *row->known_issues);
    row->known_issues = t->known->str;
    row->known_ordinary = is_explained ? t->known_ordinary->str : "";
    if (is_unjudged)
        skip(s, row, STATUS_INVALID, "no input in the range has a promised result");
    else if ((all.wrong || *row->known_ordinary) && !status_is_wrong(row->status))
        row->status = STATUS_FAIL;
    else if (all.excused && row->status == STATUS_PASS)
        row->status = STATUS_KNOWN;
    comparison c = gate_compare(s->gate, NULL, row);
    row->effect = gate_add(s->gate, &c, cause);
    row->cause = cause->str;
    if (is_unjudged)
        row->effect = gate_undecided(s->gate, UNDECIDED_UNJUDGED);
}

static bool sweep_target(sweep_state *s, const target *t, bool is_first,
                         const problem_list *problems, GError **error) {
    g_autoptr(worker) w = worker_start(t, error);
    if (!w)
        return false;
    FILE *console = table_console(s->table);
    result common = result_new();
    describe_target(&common, t, worker_backend_info(w));
    g_autoptr(GString) text = g_string_new("");
    print_library(text, &common);
    if (is_first)
        fprintf(console, "%s\n", text->str);
    for (guint i = 0; i < problems->entries->len; i++) {
        g_autoptr(GArray) bands = g_array_new(false, false, sizeof(band));
        g_autoptr(GString) known = g_string_new(""), ordinary = g_string_new("");
        totals totals_so_far = {{common, s->options->stride, bands}, known, ordinary};
        totals_so_far.found.row.problem = list_at(problems, i)->text;
        if (!run_jobs(s, w, &totals_so_far, error))
            return false;
        conclude(s, &totals_so_far, text);
        if (!sweep_write(s->table, &totals_so_far.found, error))
            return false;
        sweep_print(&totals_so_far.found, console);
        fflush(console);
    }
    return true;
}

static bool parse_extent(sweep_state *s, GError **error) {
    const sweep_options *o = s->options;
    if (*o->from && !parse_float(o->from, &s->from, error))
        return fail_within(error, "from: ");
    if (*o->to && !parse_float(o->to, &s->to, error))
        return fail_within(error, "to: ");
    return s->from <= s->to || fail(error, "--from is greater than --to");
}

static exit_code run_sweep(const void *options, char **words, GError **error) {
    const sweep_options *o = options;
    sweep_state s = {o, -INFINITY, INFINITY};
    if (*words)
        return bad_input(error, "sweep takes only options, not '%.80s'", *words);
    g_autoptr(problem_list) problems =
        parse_extent(&s, error) ? sweep_problems(&o->subjects, error) : NULL;
    g_autoptr(GArray) targets = problems ? targets_from(&o->target, error) : NULL;
    g_autoptr(table) t =
        targets ? table_open(&(table_files){o->csv, o->html, "sweep"}, sweep_columns, error) : NULL;
    if (!t)
        return EXIT_BAD_INPUT;
    warn_of_ignored_variables(&g_array_index(targets, target, 0));
    g_autoptr(gate) g = s.gate = gate_new((gate_options){GATE_OF_A_RUN, o->allow});
    G_GNUC_UNUSED g_autoptr(GStringChunk) strings = s.strings = g_string_chunk_new(1 << 12);
    s.table = t;
    bool complete = true;
    for (guint i = 0; complete && i < targets->len; i++)
        complete = sweep_target(&s, &g_array_index(targets, target, i), i == 0, problems, error);
    g_autoptr(GString) line = g_string_new("");
    gate_print(g, complete, line);
    table_verdict(t, gate_code(g), line->str);
    if (table_finish(t, complete, complete ? error : NULL)) {
        table_print_paths(t, table_console(t));
        fprintf(table_console(t), "%s\n", line->str);
    }
    return gate_code(g);
}

const command sweep_command = {
    .name = "sweep",
    .usage = "--alg=tanh [--dir=BWD_D] [--dt=f32] | --sdt=f32 --ddt=bf16 [OPTION...]",
    .summary = "measure the error of an elementwise function or a conversion on every input",
    .options_size = sizeof(sweep_options),
    .groups = (const option_group[]){{sweep_subject_fields, AT(subjects)},
                                     {sweep_fields, 0},
                                     {allow_fields, AT(allow)},
                                     {library_fields, AT(target)},
                                     {target_fields, AT(target)},
                                     {0}},
    .run = run_sweep};
