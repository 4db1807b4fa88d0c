/* Writes each comparison as a row, and passes it to the gate and the summary. */
#include "harness/report/comparison_report.h"

#include "harness/report/comparison_summary.h"
#include "harness/report/log_notes.h"
#include "harness/report/table.h"

const field comparison_fields[] = {
    {"csv", &output_value, offsetof(comparison_options, csv), "",
     "write a row for each problem here"},
    {"markdown", &output_value, offsetof(comparison_options, markdown), "",
     "write the summary here, for a pull request"},
    {"html", &output_value, offsetof(comparison_options, html), "", "write a page here"},
    {0}};

/* clang-format off */
static const char *const columns[] = {
    "id", "driver", "name", "problem", "verdict", "ratio", "ratio_low", "ratio_high", "changes",
    "calls", "isa", "threads",
    "base_status", "base_us", "base_max_ulp", "base_impl", "base_library",
    "new_status", "new_us", "new_max_ulp", "new_impl", "new_library",
    "cpu", "date", "repro", "gate", "cause", "mean_ratio", "mean_ratio_high",
    "base_bound_used", "base_library_path", "base_library_hash",
    "new_bound_used", "new_library_path", "new_library_hash", "environment", "allow",
    "base_runtime", "base_create_us", "new_runtime", "new_create_us", "create_ratio", "added_us",
    "total_verdict", "total_ratio", "total_low", "total_high", "total_gate",
    "logged_pct", "logged_impl", "log_library", "log_runtime", "log_isa", "log_threads",
    "log_left_out", "row", NULL};
/* clang-format on */

struct comparison_report {
    gate *gate;
    table *table;
    output *markdown;
    comparison_summary summary;
    int row, rows;
    const char *allow;
    log_notes log_notes;
    total_time total;
    effect total_effect;
};

static void comparison_free(comparison_report *rep) {
    table_free(rep->table);
    output_free(rep->markdown);
    comparison_summary_clear(&rep->summary);
    g_free(rep);
}

comparison_report *comparison_open(const comparison_options *options, gate *g, const char *subject,
                                   int rows, GError **error) {
    comparison_report *rep = g_new(comparison_report, 1);
    *rep = (comparison_report){g, .summary = comparison_summary_new(), .rows = rows, options->allow,
                               .total = NO_TOTAL};
    table_files files = {options->csv, options->html, subject};
    if (output_open_optional(&rep->markdown, options->markdown, error) &&
        (rep->table = table_open(&files, columns, error)))
        return rep;
    comparison_free(rep);
    return NULL;
}

void comparison_invalidate_pass(const comparison_options *options) {
    output_invalidate_pass(options->markdown, "## qbench OK",
                           "## qbench INCOMPLETE\n\nThe run has not finished.\n");
}

void comparison_note(comparison_report *rep, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_note(rep->table, note);
    g_ptr_array_add(rep->summary.notes, note);
}

static void add_note(void *rep, const char *line) { comparison_note(rep, "%s", line); }

void comparison_set_total(comparison_report *rep, const total_time *total, const result *example) {
    rep->total = *total;
    if (total->verdict != VERDICT_UNTIMED)
        rep->total_effect = gate_add_total(rep->gate, total, example);
}

static void write_side(table *t, const result *r) {
    g_autofree char *library = r ? g_strconcat(r->backend, " ", r->library, NULL) : g_strdup("");
    table_text(t, r ? status_names[r->status] : "");
    table_number(t, r ? r->figures.time_us : NAN);
    table_number(t, r ? r->figures.max_ulp : NAN);
    table_text(t, r ? r->impl : "");
    table_text(t, g_strstrip(library));
}

static void write_more_of_side(table *t, const result *r) {
    table_number(t, r ? r->figures.bound_used : NAN);
    table_text(t, r ? r->library_path : "");
    table_text(t, r ? r->library_hash : "");
}

static void write_runtime_and_creation(table *t, const comparison *c) {
    for (int i = 0; i < 2; i++) {
        const result *r = i == 0 ? c->base : c->new;
        table_text(t, r ? r->runtime : "");
        table_number(t, r ? r->figures.create_us : NAN);
    }
    table_number(t, c->create_ratio);
}

/* Every row has these, so that a page that is made from the CSV can give the verdict. */
static void write_total_and_log(const comparison_report *rep, const result *r) {
    table *t = rep->table;
    bool has_total = rep->total.verdict != VERDICT_UNTIMED;
    table_text(t, has_total ? verdict_names[rep->total.verdict] : "");
    table_number(t, rep->total.ratio);
    table_number(t, rep->total.low);
    table_number(t, rep->total.high);
    table_text(t, has_total ? effect_names[rep->total_effect] : "");
    table_number(t, r->logged_pct);
    const char *const texts[] = {r->logged_impl, r->log.library, r->log.runtime,
                                 r->log.isa,     r->log.threads, r->log.left_out};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        table_text(t, texts[i]);
}

bool comparison_add(comparison_report *rep, const comparison *c, GError **error) {
    g_autoptr(GString) changes = g_string_new(""), cause = g_string_new("");
    print_changes(changes, c);
    effect found = gate_add(rep->gate, c, cause);
    comparison_summary_add(&rep->summary, c, found, cause->str, changes->str);
    const result *r = c->new ? c->new : c->base;
    log_notes_add(&rep->log_notes, c->base, r);
    table *t = rep->table;
    table_text(t, r->id);
    table_text(t, r->driver);
    table_text(t, r->name);
    table_text(t, r->problem);
    table_text(t, verdict_names[c->verdict]);
    table_number(t, c->ratio);
    table_number(t, c->ratio_low);
    table_number(t, c->ratio_high);
    table_text(t, changes->str);
    table_number(t, r->calls);
    table_text(t, r->isa);
    table_number(t, r->threads);
    write_side(t, c->base);
    write_side(t, c->new);
    table_text(t, r->cpu);
    table_text(t, r->date);
    table_text(t, r->repro);
    table_text(t, effect_names[found]);
    table_text(t, cause->str);
    table_number(t, c->mean_ratio);
    table_number(t, c->mean_ratio_high);
    write_more_of_side(t, c->base);
    write_more_of_side(t, c->new);
    table_text(t, r->environment);
    table_text(t, rep->allow);
    write_runtime_and_creation(t, c);
    table_number(t, added_us(c));
    write_total_and_log(rep, r);
    table_place(t, ++rep->row, rep->rows);
    return table_end_row(t, error);
}

exit_code comparison_close(comparison_report *rep, bool complete, GError **error) {
    /* If the caller already has an error, that one is kept. */
    GError **first_error = error && !*error ? error : NULL;
    exit_code code = gate_code(rep->gate);
    g_autoptr(GString) line = g_string_new(""), text = g_string_new("");
    gate_print(rep->gate, complete, line);
    log_notes_finish(&rep->log_notes, add_note, rep);
    table_verdict(rep->table, code, line->str);
    if (rep->row == 0)
        table_keep_earlier_csv(rep->table);
    comparison_summary_print_markdown(&rep->summary, line->str, text);
    bool is_written = table_finish(rep->table, complete, first_error) &&
                      (!complete || output_put(rep->markdown, text, first_error));
    FILE *out = output_is_stdout(rep->markdown) ? stderr : table_console(rep->table);
    comparison_summary_print(&rep->summary, g_string_truncate(text, 0));
    fputs(text->str, out);
    table_print_paths(rep->table, out);
    gate_print(rep->gate, complete && is_written, g_string_truncate(line, 0));
    fprintf(out, "%s\n", line->str);
    comparison_free(rep);
    return is_written ? code : EXIT_BAD_INPUT;
}
