/* Formats the bands of a sweep as CSV rows and as console text. */
#include "harness/cli/sweep_command.h"

#include "harness/check/judge.h"
#include "harness/sweep/band.h"

#include <inttypes.h>

/* clang-format off */
const char *const sweep_columns[] = {
    "problem", "inputs_kind", "status", "least_input", "most_input", "inputs", "stride",
    "max_ulp", "max_ulp_input", "max_abs", "max_abs_input",
    "limit_used", "limit_input", "limit_got", "limit_right",
    "wrong", "excused", "unjudged", "least_output", "most_output", "nan_outputs",
    "reason", "impl", "backend", "library", "isa", "threads",
    "gate", "library_path", "library_hash", "judged_as", "environment", NULL};
/* clang-format on */

/* FIGURE_COLUMNS is the number of cells that write_figures() writes. */
enum { FIGURE_COLUMNS = 18, WRONG_BANDS_SHOWN = 3 };

static const band *band_at(const sweep_result *r, guint i) {
    return &g_array_index(r->bands, band, i);
}

/* A band with known defects fails if its inputs are ordinary and the gate has not accepted the
 * defect. */
static status band_status(const sweep_result *r, const band *b) {
    bool is_ordinary = fmin(fabs(b->least_input), fabs(b->most_input)) < EXTREME_MAGNITUDE;
    bool is_unexcused = *r->row.known_ordinary && r->row.status != STATUS_KNOWN;
    if (b->wrong || (b->excused && is_ordinary && is_unexcused))
        return STATUS_FAIL;
    return b->excused ? STATUS_KNOWN : STATUS_PASS;
}

static effect band_effect(const sweep_result *r, const band *b) {
    return band_is_gated(b) && band_status(r, b) == STATUS_FAIL ? EFFECT_FAILS : EFFECT_HOLDS;
}

static void write_extent(table *t, double least, double most) {
    table_float(t, least <= most ? least : NAN);
    table_float(t, least <= most ? most : NAN);
}

static void write_worst(table *t, const worst_case *w) {
    table_number(t, w->error < 0 ? NAN : w->error);
    table_float(t, w->error < 0 ? NAN : w->input);
}

static void write_figures(table *t, const band *b, int64_t stride) {
    write_extent(t, b->least_input, b->most_input);
    table_number(t, (double)b->inputs);
    table_number(t, (double)stride);
    write_worst(t, &b->ulp);
    write_worst(t, &b->absolute);
    write_worst(t, &b->share);
    table_float(t, b->share.error < 0 ? NAN : b->share.got);
    table_float(t, b->share.error < 0 ? NAN : b->share.right);
    table_number(t, (double)b->wrong);
    table_number(t, (double)b->excused);
    table_number(t, (double)b->unjudged);
    write_extent(t, b->least_output, b->most_output);
    table_number(t, (double)b->nan_outputs);
}

/* If `b` is NULL, it writes the row that says why the sweep stopped. */
static bool write_row(table *t, const sweep_result *r, const band *b, GError **error) {
    table_text(t, r->row.problem);
    table_text(t, b ? band_kind_names[b->kind] : "");
    if (b) {
        table_text(t, band_is_gated(b) ? status_names[band_status(r, b)] : "reported");
        write_figures(t, b, r->stride);
        table_text(t, b->excused ? r->row.known_issues : "");
    } else {
        table_text(t, status_names[r->row.status]);
        for (int i = 0; i < FIGURE_COLUMNS; i++)
            table_number(t, NAN);
        table_text(t, r->row.reason);
    }
    table_text(t, r->row.impl);
    table_text(t, r->row.backend);
    table_text(t, r->row.library);
    table_text(t, r->row.isa);
    table_number(t, r->row.threads);
    table_text(t, effect_names[b ? band_effect(r, b) : r->row.effect]);
    table_text(t, r->row.library_path);
    table_text(t, r->row.library_hash);
    table_text(t, r->row.judged_as);
    table_text(t, r->row.environment);
    return table_end_row(t, error);
}

bool sweep_write(table *t, const sweep_result *r, GError **error) {
    for (guint i = 0; i < r->bands->len; i++)
        if (!write_row(t, r, band_at(r, i), error))
            return false;
    return !*r->row.reason || write_row(t, r, NULL, error);
}

static void print_worst(const char *measure, const worst_case *w, FILE *out) {
    if (w->error > 0)
        fprintf(out, "  %-15s %-9.3g at %.9g: got %.9g, right %.9g\n", measure, w->error, w->input,
                w->got, w->right);
}

static void print_special(const band *b, FILE *out) {
    const char *sign = b->kind == BAND_NAN ? "" : b->key < 0 ? "-" : "+";
    fprintf(out, " %s%s gives ", sign, band_kind_names[b->kind]);
    if (b->nan_outputs < b->inputs)
        fprintf(out, b->least_output < b->most_output ? "%.3g to %.3g" : "%.9g", b->least_output,
                b->most_output);
    if (b->nan_outputs > 0)
        fputs(b->nan_outputs < b->inputs ? " or nan" : "nan", out);
}

static void print_bands(const sweep_result *r, FILE *out) {
    int wrong_bands = 0, specials = 0;
    for (guint i = 0; i < r->bands->len; i++) {
        const band *b = band_at(r, i);
        if (band_is_gated(b) && b->wrong && ++wrong_bands <= WRONG_BANDS_SHOWN)
            fprintf(out, "  %" PRId64 " wrong from %.9g to %.9g\n", b->wrong, b->least_input,
                    b->most_input);
    }
    if (wrong_bands > WRONG_BANDS_SHOWN)
        fprintf(out, "  and in %d more binades\n", wrong_bands - WRONG_BANDS_SHOWN);
    for (guint i = 0; i < r->bands->len; i++)
        if (!band_is_gated(band_at(r, i))) {
            fputs(specials++ ? ";" : "  not gated:", out);
            print_special(band_at(r, i), out);
        }
    if (specials)
        fputc('\n', out);
}

void sweep_print(const sweep_result *r, FILE *out) {
    band total = bands_gated_total(r->bands);
    fprintf(out, "%s: %s (%s %s, %s%s%s)\n", status_names[r->row.status], r->row.problem,
            r->row.backend, r->row.library, r->row.isa, *r->row.impl ? ", " : "", r->row.impl);
    if (*r->row.reason)
        fprintf(out, "  %s\n", r->row.reason);
    if (r->bands->len == 0)
        return;
    fprintf(out,
            "  %" PRId64 " input%s at stride %" PRId64 ": %" PRId64 " wrong, %" PRId64
            " excused, %" PRId64 " with no promised result\n",
            total.inputs, plural(total.inputs), r->stride, total.wrong, total.excused,
            total.unjudged);
    if (total.excused)
        fprintf(out, "  known issues: %s\n", r->row.known_issues);
    if (*r->row.known_ordinary && *r->row.cause)
        fprintf(out, "  %s\n", r->row.cause);
    if (total.absolute.error == 0)
        fputs("  no error at all\n", out);
    print_worst("worst ULP", &total.ulp, out);
    print_worst("worst absolute", &total.absolute, out);
    print_worst("share of limit", &total.share, out);
    print_bands(r, out);
}
