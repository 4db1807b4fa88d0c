/* Prints each finding as it is made, and the table and the summary at the end. */
#include "harness/fuzz/fuzz_report.h"

#include "harness/base/clock.h"
#include "harness/fuzz/finding_files.h"
#include "harness/report/columns.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>

struct fuzz_report {
    const campaign *campaign;
    char *folder;
    bool made_folder;
    table *table;
    FILE *console;
    int64_t started_ns;
};

static char *default_folder(void) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    return g_date_time_format(now, "reports/fuzz-%Y%m%d-%H%M%S-XXXXXX");
}

/* The folder must be empty: each run numbers its findings from 1, and would overwrite an earlier
 * run's. */
static bool prepare_folder(fuzz_report *t, const char *given, GError **error) {
    t->folder = *given ? g_strdup(given) : default_folder();
    t->made_folder = !g_file_test(t->folder, G_FILE_TEST_EXISTS);
    if (g_mkdir_with_parents(*given ? given : "reports", 0777) != 0 ||
        (!*given && !g_mkdtemp_full(t->folder, 0777)) || g_access(t->folder, W_OK) != 0)
        return fail(error, "cannot write in %s: %s", t->folder, g_strerror(errno));
    g_autoptr(GDir) dir = g_dir_open(t->folder, 0, error);
    return dir && (!g_dir_read_name(dir) || fail(error, "out: %s is not empty", t->folder));
}

fuzz_report *fuzz_report_open(const campaign *c, const char *folder, const char *csv,
                              GError **error) {
    g_autoptr(fuzz_report) t = g_new0(fuzz_report, 1);
    if (!prepare_folder(t, folder, error) ||
        !(t->table = result_table_open(&(table_files){.csv = csv}, error)))
        return NULL;
    t->campaign = c;
    t->console = table_console(t->table);
    t->started_ns = now_ns();
    return g_steal_pointer(&t);
}

void fuzz_report_free(fuzz_report *t) {
    g_clear_pointer(&t->table, table_free);
    if (t->made_folder)
        g_rmdir(t->folder); /* this succeeds only if it is still empty */
    g_free(t->folder);
    g_free(t);
}

bool fuzz_report_add(void *context, const finding *found, GError **error) {
    fuzz_report *t = context;
    g_auto(finding_row) d;
    describe_finding(&d, t->campaign, found);
    const result *r = &d.row;
    fprintf(t->console, "%s: %s on %s, %s, %d thread%s\n    %s\n    %.*s\n", r->name,
            status_names[r->status], *r->impl ? r->impl : "creation", r->isa, r->threads,
            r->threads == 1 ? "" : "s", r->problem, (int)strcspn(r->reason, "\n"), r->reason);
    if (t->campaign->base.pool)
        fprintf(t->console, "    fails:  %s\n    passes: %s\n", d.repro, d.base_repro);
    fflush(t->console);
    return write_finding_files(t->folder, t->campaign, found, error);
}

static bool write_rows(const fuzz_report *t, GError **error) {
    const GPtrArray *findings = t->campaign->findings;
    for (guint i = 0; i < findings->len; i++) {
        g_auto(finding_row) d;
        describe_finding(&d, t->campaign, findings->pdata[i]);
        d.row.shard = d.row.shards = 1;
        d.row.row = (int)i + 1;
        d.row.rows = (int)findings->len;
        if (!result_table_add(t->table, &d.row, error))
            return false;
    }
    return true;
}

static void print_counts(FILE *out, const char *title, GHashTable *counts) {
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(counts), (GCompareFunc)strcmp);
    fprintf(out, "%s: %u\n", title, g_hash_table_size(counts));
    for (const GList *key = keys; key; key = key->next)
        fprintf(out, "%9zu  %s\n", GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key->data)),
                (const char *)key->data);
}

static void print_left_out(FILE *out, const campaign *c) {
    static const char *const reasons[ATTRIBUTION_COUNT] = {
        [LEFT_OUT_WRONG] = "wrong on the base too",
        [LEFT_OUT_UNSUPPORTED] = "unsupported on the base",
        [LEFT_OUT_INVALID] = "invalid on the base",
        [LEFT_OUT_UNREPEATABLE] = "did not always fail in a new process",
        [LEFT_OUT_UNDECIDED] = "not confirmed before the run ended"};
    g_autofree char *base = describe_side(c->base.pool), *new = describe_side(c->pool);
    int64_t all = 0;
    for (attribution a = 0; a < ATTRIBUTION_COUNT; a++)
        all += c->base.left_out[a];
    fprintf(out, "base: %s\nnew: %s\nfailures left out: %" PRId64 "\n", base, new, all);
    for (attribution a = 0; a < ATTRIBUTION_COUNT; a++)
        if (c->base.left_out[a] > 0)
            fprintf(out, "%9" PRId64 "  %s\n", c->base.left_out[a], reasons[a]);
}

static void print_summary(const fuzz_report *t, bool complete) {
    const campaign *c = t->campaign;
    print_counts(t->console, "implementations reached", c->implementations);
    print_counts(t->console, "known issues hit", c->known_hits);
    if (c->base.pool)
        print_left_out(t->console, c);
    fprintf(t->console, "findings: %u%s%s\n", c->findings->len, c->findings->len ? ", in " : "",
            c->findings->len ? t->folder : "");
    for (guint i = 0; i < c->findings->len; i++) {
        const finding *found = c->findings->pdata[i];
        fprintf(t->console, "%9" PRId64 "  %s\n", found->failures, found->name);
    }
    int64_t all = 0, executed = 0;
    for (status s = 0; s < STATUS_COUNT; s++) {
        all += c->counts[s];
        executed += status_is_skip(s) ? 0 : c->counts[s];
    }
    double seconds = (double)(now_ns() - t->started_ns) / (double)NS_PER_SECOND;
    fprintf(t->console,
            "%sseed %" PRIu32 ": %" PRId64 " problems in %.1f s, %.0f a second; %" PRId64
            " executed, %.0f a second\n",
            complete ? "" : "stopped early; ", c->seed, all, seconds, (double)all / seconds,
            executed, (double)executed / seconds);
}

bool fuzz_report_finish(fuzz_report *t, bool complete, GError **error) {
    bool ok = write_rows(t, error) && table_finish(t->table, complete, error);
    print_summary(t, complete);
    table_print_paths(t->table, t->console);
    return ok;
}
