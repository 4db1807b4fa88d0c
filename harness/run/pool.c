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

static const char *text_of(const worker_pool *pool, size_t index) {
    return list_at(pool->load.problems, index)->text;
}

static const job *job_for(worker_pool *pool, size_t index, int implementation, bool is_timed) {
    const char *text = text_of(pool, index);
    *(char *)mempcpy(pool->job.problem, text, strnlen(text, sizeof pool->job.problem - 1)) = '\0';
    pool->job.implementation = implementation;
    pool->job.time = is_timed;
    return &pool->job;
}

static GHashTable *count_siblings(const worker_pool *pool) {
    GHashTable *counts = g_hash_table_new(hash_siblings, are_siblings);
    bool is_needed = !pool->caches_lead && pool->job.check && !pool->load.is_short_of_memory;
    for (size_t i = 0; is_needed && i < pool->load.problems->entries->len; i++) {
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, text_of(pool, i)));
        g_hash_table_insert(counts, (gpointer)text_of(pool, i), GSIZE_TO_POINTER(count + 1));
    }
    return counts;
}

static member *cached_for(const worker_pool *pool, size_t index) {
    return &pool->cached[index / STRIPE % pool->cached_count];
}

static worker *first_worker(const worker_pool *pool) {
    return pool->caches_lead ? pool->cached->worker : pool->uncached.worker;
}

worker_pool *pool_start(const workload *load, const target *t, GError **error) {
    g_autoptr(worker_pool) pool = g_new(worker_pool, 1);
    *pool = (worker_pool){*load, *t, *t, .job = *load->pattern};
    size_t stripes = (load->problems->entries->len + STRIPE - 1) / STRIPE;
    pool->caches_lead = !pool->job.time && !load->every_implementation && !load->is_short_of_memory;
    pool->cached_count = pool->caches_lead ? MAX(MIN((size_t)load->jobs, stripes), 1) : 1;
    pool->siblings = count_siblings(pool);
    pool->cached_target.has_cache = true;
    /* No idle thread may spin while another worker is busy, least of all while that is timed. */
    pool->cached_target.shares_cpus |= pool->cached_count > 1 || !pool->caches_lead;
    pool->uncached_target.shares_cpus |= pool->caches_lead;
    pool->uncached = (member){worker_new(&pool->uncached_target), g_ptr_array_new()};
    pool->cached = g_new(member, pool->cached_count);
    for (size_t i = 0; i < pool->cached_count; i++)
        pool->cached[i] = (member){worker_new(&pool->cached_target), g_ptr_array_new()};
    for (size_t i = 0; pool->caches_lead && i < pool->cached_count; i++)
        if (!worker_launch(pool->cached[i].worker, error))
            return NULL;
    return worker_await(first_worker(pool), error) ? g_steal_pointer(&pool) : NULL;
}

static void member_clear(member *m) {
    worker_stop(m->worker);
    g_ptr_array_unref(m->history);
}

void pool_stop(worker_pool *pool) {
    for (size_t i = 0; i < pool->cached_count; i++)
        worker_dismiss(pool->cached[i].worker);
    member_clear(&pool->uncached);
    for (size_t i = 0; i < pool->cached_count; i++)
        member_clear(&pool->cached[i]);
    g_hash_table_unref(pool->siblings);
    g_free(pool->cached);
    g_free(pool);
}

const greeting *pool_greeting(const worker_pool *pool) {
    return worker_greeting(first_worker(pool));
}

static void explain(outcome *o, const char *line) {
    g_autofree char *longer = g_strconcat(o->reason, "\n", line, NULL);
    g_strlcpy(o->reason, longer, sizeof o->reason);
}

/* The replay is made as the repro would be. A hang is not waited out again. */
static bool find_earlier(worker_pool *pool, const member *m, size_t index, outcome *o,
                         GPtrArray *earlier, GError **error) {
    for (guint i = 0; i < m->history->len; i++)
        if (m->history->pdata[i] != text_of(pool, index))
            g_ptr_array_add(earlier, m->history->pdata[i]);
    replay_verdict verdict = FAILS_ALONE;
    bool is_timed = o->was_timing || !pool->job.check;
    if (earlier->len > 0 && o->status != STATUS_TIMEOUT && !o->was_killed &&
        !replay(is_timed ? &pool->uncached_target : &pool->cached_target,
                job_for(pool, index, o->implementation, is_timed), earlier, &pool->record, &verdict,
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

static bool collect(worker_pool *pool, member *m, size_t index, outcome *o, GPtrArray *earlier,
                    GError **error) {
    if (!worker_collect(m->worker, o, error) ||
        (status_is_wrong(o->status) && !find_earlier(pool, m, index, o, earlier, error)))
        return false;
    if (m->history->len == LONGEST_HISTORY)
        g_ptr_array_remove_range(m->history, 0, LONGEST_HISTORY / 4);
    if (!status_is_skip(o->status) && !g_ptr_array_find(m->history, text_of(pool, index), NULL))
        g_ptr_array_add(m->history, (gpointer)text_of(pool, index));
    if (o->retires)
        g_ptr_array_set_size(m->history, 0);
    return true;
}

static void submit_to_cached(worker_pool *pool, size_t index) {
    size_t end = pool->caches_lead ? index + pool->cached_count * MAX_PENDING : index + 1;
    end = MIN(end, pool->load.problems->entries->len);
    for (pool->submitted = MAX(pool->submitted, index); pool->submitted < end; pool->submitted++)
        worker_submit(cached_for(pool, pool->submitted)->worker,
                      job_for(pool, pool->submitted, 0, false));
}

bool pool_run(worker_pool *pool, size_t index, int implementation, outcome *o, GPtrArray *earlier,
              GError **error) {
    g_ptr_array_set_size(earlier, 0);
    bool has_sibling =
        GPOINTER_TO_SIZE(g_hash_table_lookup(pool->siblings, text_of(pool, index))) > 1;
    bool uses_cache = pool->caches_lead || (has_sibling && implementation == 0);
    if (uses_cache) {
        submit_to_cached(pool, index);
        if (!collect(pool, cached_for(pool, index), index, o, earlier, error))
            return false;
        if (status_is_wrong(o->status) || (pool->caches_lead && !o->may_be_cached))
            return true;
    }
    worker_submit(pool->uncached.worker,
                  job_for(pool, index, implementation, pool->load.pattern->time));
    if (!collect(pool, &pool->uncached, index, &pool->second, earlier, error))
        return false;
    /* A known defect that only the cache brought on must not be lost. */
    if (!uses_cache || !*o->known_ordinary.text || *pool->second.known_ordinary.text ||
        status_is_wrong(pool->second.status))
        *o = pool->second;
    return true;
}
