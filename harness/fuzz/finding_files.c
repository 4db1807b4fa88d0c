/* Formats a finding as a Lua file and as a bug report. */
#include "harness/fuzz/finding_files.h"

#include "harness/fuzz/failure.h"
#include "harness/input/lua/lua.h"
#include "harness/report/output.h"
#include "harness/report/summary.h"
#include "harness/run/interrupt.h"
#include "harness/run/run.h"
#include "harness/run/target.h"

#include <glib/gstdio.h>

enum { MAX_LOG_BYTES = 1 << 20 };

static listed_problem entry_of(const finding *found) {
    const char *text = found->smallest->trial.text;
    g_autofree char *name = g_strndup(text, strcspn(text, " "));
    return (listed_problem){driver_find(name, NULL), text, found->name};
}

char *describe_side(const target_pool *pool) {
    result r = result_new();
    describe_target(&r, target_pool_target(pool, 0), target_pool_backend_info(pool, 0));
    GString *out = g_string_new("");
    print_library(out, &r);
    return g_string_free(out, false);
}

static char *repro_on(const target_pool *pool, const trial *t) {
    GString *repro = g_string_new("");
    job j;
    trial_to_job(t, &j);
    g_strlcpy(j.impl, t->impl_index ? "all" : "", sizeof j.impl);
    print_repro(repro, target_pool_target(pool, t->target), &j, NULL, NULL);
    return g_string_free(repro, false);
}

void describe_finding(finding_row *d, const campaign *c, const finding *found) {
    const failure *fault = found->smallest;
    const target *t = target_pool_target(c->pool, fault->trial.target);
    listed_problem entry = entry_of(found);
    *d = (finding_row){
        .id = problem_id(&entry), cpu_name(), date_now(), repro_on(c->pool, &fault->trial)};
    d->base_repro = c->base.pool ? repro_on(c->base.pool, &fault->trial) : g_strdup("");
    /* The row's repro must stay one command for --rerun, so the base's is put in the reason. */
    d->reason = g_strconcat(fault->reason, c->base.pool ? "\npasses on the base: " : "",
                            d->base_repro, NULL);
    result *r = &d->row;
    *r = result_new();
    describe_target(r, t, &fault->info);
    r->id = d->id.text;
    r->driver = entry.driver->name;
    r->name = entry.name;
    r->problem = entry.text;
    r->status = fault->status;
    r->effect = EFFECT_FAILS;
    r->cause = found->name;
    r->reason = d->reason;
    r->impl = fault->impl.text;
    r->cpu = d->cpu.text;
    r->date = d->date.text;
    r->repro = d->repro;
}

void finding_row_clear(finding_row *d) {
    g_free(d->repro);
    g_free(d->reason);
    g_free(d->base_repro);
}

static void print_lines(GString *out, const char *prefix, const char *text) {
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++)
        if (**line)
            g_string_append_printf(out, "%s%s\n", prefix, *line);
}

/* The text is indented as a code block, so that nothing in it is taken for markup. */
static void print_section(GString *out, const char *heading, const char *text) {
    if (!*text)
        return;
    g_string_append_printf(out, "\n## %s\n\n", heading);
    print_lines(out, "    ", text);
}

typedef struct {
    char *verbose_line;
    bool went_well;
} second_run;

/* Runs the failure alone in a new worker, with the verbose output going to `log`. */
static second_run run_again(const char *log, const target_pool *pool, const failure *fault) {
    target t = *target_pool_target(pool, fault->trial.target);
    t.verbose_log = log;
    g_autoptr(worker) w =
        fault->status == STATUS_TIMEOUT || interrupt_pending() ? NULL : worker_start(&t, NULL);
    job j;
    outcome o;
    trial_to_job(&fault->trial, &j);
    bool went_well = w && worker_do(w, &j, &o, NULL) && !status_is_wrong(o.status);
    g_autofree char *text = read_text_file(log, MAX_LOG_BYTES, NULL);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    g_unlink(log);
    /* Take the last matching line, since nested primitives are logged before the one that contains
     * them. */
    const char *last = "";
    for (char **line = lines; *line && *fault->impl.text; line++)
        if (strstr(*line, ",cpu,") && !strstr(*line, ",info,") && strstr(*line, fault->impl.text))
            last = *line;
    return (second_run){g_strdup(last), went_well};
}

static void print_markdown(GString *out, const result *r, const char *reason, second_run again,
                           const char *benchdnn) {
    static const char *const titles[STATUS_COUNT] = {
        [STATUS_FAIL] = "Failure", [STATUS_CRASH] = "Crash", [STATUS_TIMEOUT] = "Hang"};
    g_string_append_printf(out, "# %s in %s\n\n", titles[r->status], r->driver);
    print_lines(out, "    ", r->problem);
    if (again.went_well)
        g_string_append(out, "\nIt did not fail again in a process of its own. It may be a race, "
                             "or an earlier problem may have damaged the heap.\n");
    g_autofree char *setting =
        g_strdup_printf("library         %s %s\nimplementation  %s\nCPU             %s\n"
                        "ISA             %s\nthreads         %d",
                        r->backend, r->library, r->impl, r->cpu, r->isa, r->threads);
    print_section(out, "What happens", reason);
    print_section(out, "Where", setting);
    print_section(out, "ONEDNN_VERBOSE", again.verbose_line);
    print_section(out, "With qbench", r->repro);
    print_section(out, "With benchdnn, whose own data and limits may not show it", benchdnn);
}

static void print_base(GString *out, const target_pool *base, const char *repro) {
    g_autofree char *library = describe_side(base);
    g_autofree char *text = g_strconcat(library, "\n", repro, NULL);
    print_section(out, "The base, on which it passes", text);
}

/* Prints the comment with the command that runs the finding's Lua file on one side. */
static void print_lua_command(GString *out, const char *path, const target_pool *pool,
                              const trial *t, const char *remark) {
    g_autoptr(GString) command = g_string_new("qbench --mode=check --batch=");
    print_shell_word(command, path);
    g_string_append_printf(command, "%s%s", target_pool_target(pool, t->target)->flags,
                           t->impl_index ? " --impl=all" : "");
    if (t->data_seed != DEFAULT_SEED)
        g_string_append_printf(command, " --seed=%" G_GUINT64_FORMAT, t->data_seed);
    print_lines(out, "-- ", g_string_append(command, remark)->str);
}

static bool write_file(const char *path, const GString *text, GError **error) {
    g_autoptr(output) o = output_open(path, error);
    return o && output_put(o, text, error);
}

bool write_finding_files(const char *folder, const campaign *c, const finding *found,
                         GError **error) {
    const target_pool *pool = c->pool, *base = c->base.pool;
    const failure *fault = found->smallest;
    const target *t = target_pool_target(pool, fault->trial.target);
    g_autofree char *stem = g_build_filename(folder, found->name, NULL);
    g_autofree char *lua_path = g_strconcat(stem, ".lua", NULL);
    g_autofree char *markdown_path = g_strconcat(stem, ".md", NULL);
    g_autofree char *log_path = g_strconcat(stem, ".log", NULL);
    g_auto(finding_row) d;
    describe_finding(&d, c, found);

    g_autoptr(GString) lua = g_string_new("");
    listed_problem entry = entry_of(found);
    print_lua_command(lua, lua_path, pool, &fault->trial, base ? "  # fails on the new build" : "");
    if (base)
        print_lua_command(lua, lua_path, base, &fault->trial, "  # passes on the base");
    print_lua(lua, &entry);
    if (!write_file(lua_path, lua, error))
        return false;

    g_autoptr(GString) markdown = g_string_new(""), benchdnn = g_string_new("");
    second_run again = run_again(log_path, pool, fault);
    if (!*t->setup.module)
        print_benchdnn_line(benchdnn, entry.text, &t->setup);
    print_markdown(markdown, &d.row, fault->reason, again, benchdnn->str);
    if (base)
        print_base(markdown, base, d.base_repro);
    g_free(again.verbose_line);
    return write_file(markdown_path, markdown, error);
}
