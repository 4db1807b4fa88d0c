/* Passes each result of a run to the gate and to every writer. */
#include "harness/report/report.h"

#include "harness/report/columns.h"
#include "harness/report/junit.h"
#include "harness/report/log_notes.h"
#include "harness/report/progress_bar.h"
#include "harness/report/summary.h"
#include "harness/report/table.h"
#include "harness/run/interrupt.h"

/* A run with at most this many rows prints each result instead of a progress bar. */
enum { FEW_ROWS = 24 };

#define AT(member) offsetof(report_options, member)

const field report_fields[] = {
    {"csv", &output_value, AT(csv), "", "the report (default: a new file under reports/)"},
    {"junit", &output_value, AT(junit), "", "also write JUnit XML"},
    {"html", &output_value, AT(html), "", "also write a page"},
    {"baseline", &text_value, AT(baseline), "",
     "a report: accept what was wrong there in the same way, and fail what is worse or gone"},
    {0}};

struct report {
    report_options options;
    gate *gate;
    GString *cause;
    table *table;
    output *junit_file;
    junit junit;
    summary summary;
    log_notes log_notes;
    GString *notes;
    progress_bar bar;
    bool has_rows, is_stopped;
};

static void report_free(report *rep) {
    gate_free(rep->gate);
    g_string_free(rep->cause, true);
    g_string_free(rep->notes, true);
    table_free(rep->table);
    output_free(rep->junit_file);
    if (rep->junit.cases)
        fclose(rep->junit.cases);
    summary_clear(&rep->summary);
    g_free(rep);
}

report *report_open(const report_options *options, const char *subject, GError **error) {
    table_files files = {options->csv, options->html, subject};
    gate_options rule = {*options->baseline ? GATE_ON_A_BASELINE : GATE_OF_A_RUN, options->allow,
                         .other_shards_pct = options->other_shards_pct};
    report *rep = g_new(report, 1);
    *rep = (report){*options, gate_new(rule), g_string_new(""), .summary = summary_new(),
                    .notes = g_string_new("")};
    if (!output_open_optional(&rep->junit_file, options->junit, error) ||
        (rep->junit_file && !junit_begin(&rep->junit, error)) ||
        !(rep->table = result_table_open(&files, error))) {
        report_free(rep);
        return NULL;
    }
    rep->bar =
        progress_bar_begin(output_is_stdout(rep->junit_file) ? stderr : table_console(rep->table));
    return rep;
}

bool report_uses_stdout(const report *rep) { return rep->bar.out != stdout; }

const bool *report_stop_flag(const report *rep) { return &rep->is_stopped; }

static void show(report *rep, const result *r) {
    if (!rep->has_rows) {
        g_autoptr(GString) library = g_string_new("");
        print_library(library, r);
        fprintf(rep->bar.out, "%s, on %s\n", library->str, r->cpu);
    }
    rep->has_rows = true;
    if (r->rows > FEW_ROWS) {
        progress_bar_show(&rep->bar, r->row, r->rows, rep->summary.failures);
    } else {
        print_result(r, rep->bar.out);
        fflush(rep->bar.out);
    }
}

bool report_add(report *rep, const result *base, const result *r, GError **error) {
    result before = base ? *base : result_new(), row = r ? *r : result_new();
    comparison c = gate_compare(rep->gate, base ? &before : NULL, r ? &row : NULL);
    if (!r)
        row = before;
    row.effect = gate_add(rep->gate, &c, rep->cause);
    row.cause = rep->cause->str;
    g_autofree char *special = special_changes(&c);
    row.special_changes = special;
    row.allow = rep->options.allow;
    rep->is_stopped |= rep->options.fail_fast && row.effect == EFFECT_FAILS;
    if ((r && !result_table_add(rep->table, &row, error)) ||
        (rep->junit_file && !junit_add(&rep->junit, &row, error)))
        return false;
    summary_add(&rep->summary, &row);
    if (r) {
        log_notes_add(&rep->log_notes, NULL, &row);
        show(rep, &row);
    }
    return true;
}

static void add_note(void *context, const char *line) {
    report *rep = context;
    table_note(rep->table, line);
    g_string_append_printf(rep->notes, "%s\n", line);
}

exit_code report_close(report *rep, bool complete, GError **error) {
    /* A run that could not start leaves nothing behind. */
    if (!complete && !rep->has_rows && !interrupt_pending()) {
        report_free(rep);
        return EXIT_BAD_INPUT;
    }
    /* If the caller already has an error, that one is kept. */
    GError **first_error = error && !*error ? error : NULL;
    exit_code code = gate_code(rep->gate);
    g_autoptr(GString) line = g_string_new("");
    gate_print(rep->gate, complete, line);
    log_notes_finish(&rep->log_notes, add_note, rep);
    table_verdict(rep->table, code, line->str);
    if (!rep->has_rows && !rep->options.may_be_empty)
        table_keep_earlier_csv(rep->table);
    bool has_table = table_finish(rep->table, complete, first_error);
    gate_print(rep->gate, complete && has_table, g_string_truncate(line, 0));
    bool holds = code == EXIT_HOLDS && complete && has_table;
    bool has_junit =
        rep->junit_file && junit_write(&rep->junit, holds ? NULL : line->str, rep->junit_file,
                                       has_table ? first_error : NULL);
    bool is_written = has_table && (has_junit || !rep->junit_file);
    FILE *out = rep->bar.out;
    progress_bar_clear(&rep->bar);
    summary_print(&rep->summary, out);
    fputs(rep->notes->str, out);
    if (has_junit)
        fprintf(out, "junit: %s\n", output_path(rep->junit_file));
    table_print_paths(rep->table, out);
    gate_print(rep->gate, complete && is_written, g_string_truncate(line, 0));
    fprintf(out, "%s\n", line->str);
    fflush(out);
    report_free(rep);
    return is_written ? code : EXIT_BAD_INPUT;
}
