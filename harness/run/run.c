/* Turns the outcomes of the workers into result rows. */
#include "harness/run/run.h"

#include "harness/problem/driver.h"
#include "harness/run/library.h"

typedef struct {
    const run_spec *spec;
    const target *target;
    job job;
    outcome outcome;
    GPtrArray *earlier; /* problems that must run first for the failure to repeat */
    result result;      /* the columns that all rows of the target share */
    GString *repro;
} run_state;

qb_text cpu_name(void) {
    qb_text name = {""};
    g_autofree char *info = NULL;
    const char *line =
        g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL) ? strstr(info, "model name") : NULL;
    if (line)
        sscanf(line, "model name : %255[^\n]", name.text);
    return name;
}

qb_text date_now(void) {
    qb_text date;
    struct tm parts;
    strftime(date.text, sizeof date.text, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    return date;
}

void describe_target(result *r, const target *t, const backend_info *info) {
    g_autofree char *path = g_strndup(info->files, strcspn(info->files, "\n"));
    r->backend = info->identity.name.text;
    r->library = info->identity.version.text;
    r->runtime = info->runtime.text;
    r->isa = info->identity.isa.text;
    r->judged_as = info->judged_as.text;
    r->library_path = g_intern_string(path);
    r->library_hash = g_intern_string(hash_files(info->files).text);
    r->threads = t->setup.threads;
    r->environment = t->variables;
}

void describe_outcome(result *r, const outcome *o) {
    bool is_ordinary = o->status == STATUS_KNOWN && *o->known_ordinary.text;
    r->status = is_ordinary ? o->unexcused : o->status;
    r->reason = o->reason;
    r->known_matched = o->known_matched.text;
    r->known_issues = o->known_hit.text;
    r->known_ordinary = is_ordinary ? o->known_ordinary.text : "";
}

static const char *repro_of(run_state *r, const listed_problem *entry) {
    const outcome *o = &r->outcome;
    g_strlcpy(r->job.problem, entry->text, sizeof r->job.problem);
    if (r->spec->work.every_implementation)
        snprintf(r->job.impl, sizeof r->job.impl, "%s%s", o->impl.text, *o->impl.text ? "." : "");
    g_ptr_array_add(r->earlier, NULL);
    bool went_wrong = status_is_wrong(o->status) || (o->status == STATUS_KNOWN && o->needs_restart);
    print_repro(g_string_truncate(r->repro, 0), r->target, &r->job, went_wrong ? o : NULL,
                r->earlier->len > 1 ? (const char *const *)r->earlier->pdata : NULL);
    return r->repro->str;
}

/* The pairs make many more calls than the run, and may meet a failure that it does not. */
static void add_yardstick(result *row, const yardstick_row *measured) {
    row->yardstick = measured->ratio;
    if (status_is_wrong(measured->status) && !status_is_wrong(row->status)) {
        row->status = measured->status;
        row->reason = measured->reason;
    }
}

static bool emit(run_state *r, size_t i, GError **error) {
    const run_spec *spec = r->spec;
    const listed_problem *entry = list_at(spec->work.problems, i);
    const outcome *o = &r->outcome;
    qb_text id = problem_id(entry);
    result row = r->result;
    describe_outcome(&row, o);
    row.id = id.text;
    row.driver = entry->driver->name;
    row.name = entry->name;
    row.problem = entry->text;
    row.calls = entry->calls > 0 ? entry->calls : NAN;
    row.log = spec->work.problems->log;
    row.logged_pct = row.log.ms > 0 ? 100 * entry->logged_ms / row.log.ms : NAN;
    row.logged_impl = entry->logged_impl;
    row.provokes = entry->provokes;
    row.required_since = o->is_filtered ? "" : entry->required_since;
    row.impl = o->impl.text;
    row.special_results = o->special_results.text;
    row.figures = o->figures;
    if (o->figures.bytes > spec->cache_bytes)
        row.figures.copy_pct = 100 * o->figures.gbps / spec->copy_gbps;
    row.repro = repro_of(r, entry);
    row.row += (int)i + 1;
    if (spec->yardstick_rows && !isnan(o->figures.time_us))
        add_yardstick(&row, &spec->yardstick_rows[row.row - 1]);
    return spec->sink(spec->context, &row, error);
}

static bool is_stopped(const run_spec *spec) { return spec->is_stopped && *spec->is_stopped; }

/* With --impl=all it loops over the implementations. Running out of them makes no row, unless the
 * problem has none at all. */
static bool run_problem(run_state *r, worker_pool *pool, size_t i, GError **error) {
    for (int next = 0; !is_stopped(r->spec); next = r->outcome.implementation + 1) {
        if (!pool_run(pool, i, next, &r->outcome, r->earlier, error))
            return false;
        bool is_worth_a_row =
            next == 0 || !r->outcome.exhausted || !status_is_skip(r->outcome.status);
        if (is_worth_a_row && !emit(r, i, error))
            return false;
        if (r->outcome.exhausted || !r->spec->work.every_implementation)
            break;
    }
    return true;
}

bool run_problems(const run_spec *spec, GError **error) {
    size_t count = spec->work.problems->entries->len;
    qb_text cpu = cpu_name(), date = date_now();
    g_autoptr(GString) repro = g_string_new("");
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    g_autofree run_state *r = g_new(run_state, 1);
    *r =
        (run_state){spec, .job = *spec->work.job_template, .earlier = earlier, spec->common, repro};
    r->result.cpu = cpu.text;
    r->result.date = date.text;
    r->result.rows = (int)(count * spec->targets->len);
    for (guint t = 0; t < spec->targets->len && !is_stopped(spec);
         t++, r->result.row += (int)count) {
        r->target = &g_array_index(spec->targets, target, t);
        g_autoptr(worker_pool) pool = pool_start(&spec->work, r->target, error);
        if (!pool)
            return false;
        describe_target(&r->result, r->target, pool_backend_info(pool));
        for (size_t i = 0; i < count; i++)
            if (!run_problem(r, pool, i, error))
                return false;
    }
    return true;
}
