#include "harness/run/batch.h"

#include "harness/problem/driver.h"

/* Neighbours in a list mostly share their tensors, so a worker takes them in stripes. */
enum { STRIPE = 32 };

typedef struct {
    const batch *batch;
    const target *target;
    GPtrArray *workers;
    job job;
    outcome outcome;
    result result; /* what all rows of the target share, and the row's number */
    GString *repro;
    bool stopped;
} runner;

void print_repro(GString *out, const target *t, const job *j) {
    g_string_append_printf(out, "qbench --mode=%s%s", j->check ? "check" : "perf", t->flags);
    if (j->seed != DEFAULT_SEED)
        g_string_append_printf(out, " --seed=%" G_GUINT64_FORMAT, j->seed);
    if (*j->impl)
        print_shell_word(g_string_append(out, " --impl="), j->impl);
    if (*j->skip_impl)
        print_shell_word(g_string_append(out, " --skip-impl="), j->skip_impl);
    g_string_append(out, j->same_bits ? " --same-bits" : "");
    g_string_append(out, j->no_reference ? " --no-reference" : "");
    g_string_append(out, j->cold && !j->check ? " --cold" : "");
    g_string_append(g_string_append(out, " --driver="), j->problem);
}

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

static const job *job_for(runner *r, size_t i) {
    const char *text = list_at(r->batch->problems, i)->text;
    *(char *)mempcpy(r->job.problem, text, strnlen(text, sizeof r->job.problem - 1)) = '\0';
    return &r->job;
}

static bool emit(runner *r, size_t i, GError **error) {
    const batch *b = r->batch;
    const listed_problem *entry = list_at(b->problems, i);
    const outcome *o = &r->outcome;
    qb_text id = problem_id(entry);
    job_for(r, i);
    if (b->every_implementation)
        snprintf(r->job.impl, sizeof r->job.impl, "%s%s", o->impl.text, *o->impl.text ? "." : "");
    print_repro(g_string_truncate(r->repro, 0), r->target, &r->job);
    memcpy(r->job.impl, b->pattern->impl, sizeof r->job.impl);

    result row = r->result;
    row.id = id.text;
    row.driver = entry->driver->name;
    row.name = entry->name;
    row.problem = entry->text;
    row.calls = entry->calls > 0 ? entry->calls : NAN;
    row.status = o->status;
    row.reason = o->reason;
    row.impl = o->impl.text;
    row.figures = o->figures;
    if (o->figures.bytes > b->cache_bytes)
        row.figures.copy_pct = 100 * o->figures.gbps / b->copy_gbps;
    row.known_matched = o->known_matched.text;
    row.known_hit = o->known_hit.text;
    row.repro = r->repro->str;
    row.row += (int)i + 1;
    r->stopped = b->fail_fast && status_is_wrong(o->status);
    return b->sink(b->context, &row, error);
}

static bool run_every_implementation(runner *r, size_t i, GError **error) {
    for (int next = 0; !r->stopped; next = r->outcome.implementation + 1) {
        r->job.implementation = next;
        if (!worker_do(r->workers->pdata[0], job_for(r, i), &r->outcome, error))
            return false;
        bool is_news = next == 0 || !r->outcome.exhausted || !status_is_skip(r->outcome.status);
        if (is_news && !emit(r, i, error))
            return false;
        if (r->outcome.exhausted)
            break;
    }
    return true;
}

static worker *worker_for(const runner *r, size_t i) {
    return r->workers->pdata[i / STRIPE % r->workers->len];
}

static bool run_problems(runner *r, GError **error) {
    size_t count = r->batch->problems->entries->len, submitted = 0;
    /* While one problem is timed, this process should have nothing to do. */
    size_t ahead = r->job.time ? 1 : (size_t)r->workers->len * MOST_PENDING;
    for (size_t i = 0; i < count && !r->stopped; i++) {
        if (r->batch->every_implementation) {
            if (!run_every_implementation(r, i, error))
                return false;
            continue;
        }
        for (; submitted < MIN(count, i + ahead); submitted++)
            worker_submit(worker_for(r, submitted), job_for(r, submitted));
        if (!worker_collect(worker_for(r, i), &r->outcome, error) || !emit(r, i, error))
            return false;
    }
    return true;
}

static bool run_target(runner *r, target t, GError **error) {
    const batch *b = r->batch;
    size_t stripes = (b->problems->entries->len + STRIPE - 1) / STRIPE;
    size_t count =
        r->job.time || b->every_implementation ? 1 : MAX(MIN((size_t)b->jobs, stripes), 1);
    t.shares_cpus |= count > 1;
    t.is_timed |= r->job.time || b->every_implementation;
    g_autoptr(GPtrArray) workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_stop);
    while (workers->len < count) {
        worker *w = worker_launch(&t, error);
        if (!w)
            return false;
        g_ptr_array_add(workers, w);
    }
    for (size_t i = 0; i < count; i++)
        if (!worker_await(workers->pdata[i], error))
            return false;
    const qb_identity *identity = worker_identity(workers->pdata[0]);
    r->workers = workers;
    r->result.backend = identity->name.text;
    r->result.library = identity->version.text;
    r->result.isa = identity->isa.text;
    r->result.threads = t.setup.threads;
    bool ok = run_problems(r, error);
    for (size_t i = 0; i < count; i++)
        worker_dismiss(workers->pdata[i]);
    return ok;
}

bool batch_run(const batch *b, GError **error) {
    int count = (int)b->problems->entries->len;
    qb_text cpu = cpu_name(), date = date_now();
    g_autoptr(GString) repro = g_string_new("");
    g_autofree runner *r = g_new(runner, 1);
    *r = (runner){.batch = b, .job = *b->pattern, .repro = repro};
    r->result = (result){.cpu = cpu.text,
                         .date = date.text,
                         .label = b->label,
                         .set = b->set ? b->set : "",
                         .shard = b->shard,
                         .shards = b->shards,
                         .rows = count * (int)b->targets->len};
    for (guint i = 0; i < b->targets->len && !r->stopped; i++, r->result.row += count) {
        r->target = &g_array_index(b->targets, target, i);
        if (!run_target(r, *r->target, error))
            return false;
    }
    return true;
}
