#include "harness/run/pool.h"

#include "harness/run/replay.h"

/* Neighbours in a list mostly share their tensors, so a worker takes them in stripes. */
enum { STRIPE = 32, LONGEST_HISTORY = 512 };

typedef struct {
    worker *worker;
    GPtrArray *history; /* the texts of the last problems that its process ran */
} member;

struct worker_pool {
    workload load;
    target cached_target, uncached_target;
    member *cached, uncached;
    size_t cached_count;
    /* Whether the workers with a cache check every problem, and run ahead. If not, one checks only
     * those that have a sibling, each just before the worker without a cache does. */
    bool caches_lead;
    GHashTable *siblings; /* how many problems there are like each text */
    size_t submitted;
    replay_record record;
    job job;
    outcome second;
};

static const char *text_of(const worker_pool *c, size_t index) {
    return list_at(c->load.problems, index)->text;
}

static const job *job_for(worker_pool *c, size_t index, int implementation, bool is_timed) {
    const char *text = text_of(c, index);
    *(char *)mempcpy(c->job.problem, text, strnlen(text, sizeof c->job.problem - 1)) = '\0';
    c->job.implementation = implementation;
    c->job.time = is_timed;
    return &c->job;
}

static GHashTable *count_siblings(const worker_pool *c) {
    GHashTable *counts = g_hash_table_new(hash_siblings, are_siblings);
    bool is_needed = !c->caches_lead && c->job.check && !c->load.is_cramped;
    for (size_t i = 0; is_needed && i < c->load.problems->entries->len; i++) {
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, text_of(c, i)));
        g_hash_table_insert(counts, (gpointer)text_of(c, i), GSIZE_TO_POINTER(count + 1));
    }
    return counts;
}

static member *cached_for(const worker_pool *c, size_t index) {
    return &c->cached[index / STRIPE % c->cached_count];
}

static worker *first_worker(const worker_pool *c) {
    return c->caches_lead ? c->cached->worker : c->uncached.worker;
}

worker_pool *pool_start(const workload *load, const target *t, GError **error) {
    g_autoptr(worker_pool) c = g_new(worker_pool, 1);
    *c = (worker_pool){*load, *t, *t, .job = *load->pattern};
    size_t stripes = (load->problems->entries->len + STRIPE - 1) / STRIPE;
    c->caches_lead = !c->job.time && !load->every_implementation && !load->is_cramped;
    c->cached_count = c->caches_lead ? MAX(MIN((size_t)load->jobs, stripes), 1) : 1;
    c->siblings = count_siblings(c);
    c->cached_target.has_cache = true;
    /* No idle thread may spin while another worker is busy, least of all while that is timed. */
    c->cached_target.shares_cpus |= c->cached_count > 1 || !c->caches_lead;
    c->uncached_target.shares_cpus |= c->caches_lead;
    c->uncached = (member){worker_new(&c->uncached_target), g_ptr_array_new()};
    c->cached = g_new(member, c->cached_count);
    for (size_t i = 0; i < c->cached_count; i++)
        c->cached[i] = (member){worker_new(&c->cached_target), g_ptr_array_new()};
    for (size_t i = 0; c->caches_lead && i < c->cached_count; i++)
        if (!worker_launch(c->cached[i].worker, error))
            return NULL;
    return worker_await(first_worker(c), error) ? g_steal_pointer(&c) : NULL;
}

static void member_clear(member *m) {
    worker_stop(m->worker);
    g_ptr_array_unref(m->history);
}

void pool_stop(worker_pool *c) {
    for (size_t i = 0; i < c->cached_count; i++)
        worker_dismiss(c->cached[i].worker);
    member_clear(&c->uncached);
    for (size_t i = 0; i < c->cached_count; i++)
        member_clear(&c->cached[i]);
    g_hash_table_unref(c->siblings);
    g_free(c->cached);
    g_free(c);
}

const greeting *pool_greeting(const worker_pool *c) { return worker_greeting(first_worker(c)); }

static void explain(outcome *o, const char *line) {
    g_autofree char *longer = g_strconcat(o->reason, "\n", line, NULL);
    g_strlcpy(o->reason, longer, sizeof o->reason);
}

/* The replay is made as the repro would be. A hang is not waited out again. */
static bool find_earlier(worker_pool *c, const member *m, size_t index, outcome *o,
                         GPtrArray *earlier, GError **error) {
    for (guint i = 0; i < m->history->len; i++)
        if (m->history->pdata[i] != text_of(c, index))
            g_ptr_array_add(earlier, m->history->pdata[i]);
    replay_verdict verdict = FAILS_ALONE;
    bool is_timed = o->was_timing || !c->job.check;
    if (earlier->len > 0 && o->status != STATUS_TIMEOUT && !o->was_killed &&
        !replay(is_timed ? &c->uncached_target : &c->cached_target,
                job_for(c, index, o->implementation, is_timed), earlier, &c->record, &verdict,
                error))
        return false;
    if (verdict == NEEDS_EARLIER)
        explain(o, "it passes alone, and fails after what its repro runs first");
    else
        g_ptr_array_set_size(earlier, 0);
    if (verdict == DID_NOT_REPEAT)
        explain(o, "it did not fail again, alone or after the problems before it");
    return true;
}

static bool collect(worker_pool *c, member *m, size_t index, outcome *o, GPtrArray *earlier,
                    GError **error) {
    if (!worker_collect(m->worker, o, error) ||
        (status_is_wrong(o->status) && !find_earlier(c, m, index, o, earlier, error)))
        return false;
    if (m->history->len == LONGEST_HISTORY)
        g_ptr_array_remove_range(m->history, 0, LONGEST_HISTORY / 4);
    if (!status_is_skip(o->status) && !g_ptr_array_find(m->history, text_of(c, index), NULL))
        g_ptr_array_add(m->history, (gpointer)text_of(c, index));
    if (o->retires)
        g_ptr_array_set_size(m->history, 0);
    return true;
}

static void submit_to_cached(worker_pool *c, size_t index) {
    size_t end = c->caches_lead ? index + c->cached_count * MOST_PENDING : index + 1;
    end = MIN(end, c->load.problems->entries->len);
    for (c->submitted = MAX(c->submitted, index); c->submitted < end; c->submitted++)
        worker_submit(cached_for(c, c->submitted)->worker, job_for(c, c->submitted, 0, false));
}

bool pool_run(worker_pool *c, size_t index, int implementation, outcome *o, GPtrArray *earlier,
              GError **error) {
    g_ptr_array_set_size(earlier, 0);
    bool has_sibling = GPOINTER_TO_SIZE(g_hash_table_lookup(c->siblings, text_of(c, index))) > 1;
    bool uses_cache = c->caches_lead || (has_sibling && implementation == 0);
    if (uses_cache) {
        submit_to_cached(c, index);
        if (!collect(c, cached_for(c, index), index, o, earlier, error))
            return false;
        if (status_is_wrong(o->status) || (c->caches_lead && !o->may_be_cached))
            return true;
    }
    worker_submit(c->uncached.worker, job_for(c, index, implementation, c->load.pattern->time));
    if (!collect(c, &c->uncached, index, &c->second, earlier, error))
        return false;
    /* A known defect that only the cache brought on must not be lost. */
    if (!uses_cache || !*o->known_ordinary.text || *c->second.known_ordinary.text ||
        status_is_wrong(c->second.status))
        *o = c->second;
    return true;
}
