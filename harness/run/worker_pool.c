/* Sends problems to workers with and without the primitive cache, and replays failures. */
#include "harness/run/worker_pool.h"

#include "harness/run/replay.h"

/* Neighbours in a list mostly share their tensors' data, which a worker keeps. So each worker takes
 * STRIPE consecutive problems at a time. */
enum { STRIPE = 32, MAX_HISTORY = 512 };

/* While the worker without a cache checks a problem again, the outcomes of this many later problems
 * are collected, so that it can go straight on to those that need it too. */
enum { LOOK_AHEAD = 32 };

typedef struct {
    outcome outcome;
    GPtrArray *earlier;
} early_outcome;

typedef struct {
    worker *worker;
    GPtrArray *history; /* the texts of the latest problems that its process ran */
} pool_worker;

struct worker_pool {
    workload work;
    target cached_target, uncached_target;
    pool_worker *cached, uncached;
    size_t cached_count;
    /* If true, the workers with a cache check every problem, working ahead of the caller. If false,
     * the worker without a cache runs every problem, and one worker with a cache first checks those
     * that have a sibling (see are_siblings()). */
    bool cached_run_ahead;
    GHashTable *siblings; /* the size of each group of siblings */
    size_t submitted;     /* the index of the next problem for the workers with a cache */
    GQueue early;         /* the early_outcomes of the problems after the current one */
    replay_record record;
    job job;
    outcome second; /* from the worker without a cache */
};

static const char *text_of(const worker_pool *pool, size_t index) {
    return list_at(pool->work.problems, index)->text;
}

static job *job_for(worker_pool *pool, size_t index, int implementation, bool is_timed) {
    const char *text = text_of(pool, index);
    *(char *)mempcpy(pool->job.problem, text, strnlen(text, sizeof pool->job.problem - 1)) = '\0';
    pool->job.implementation = implementation;
    pool->job.time = is_timed;
    pool->job.has_second_run = false;
    return &pool->job;
}

static GHashTable *count_siblings(const worker_pool *pool) {
    GHashTable *counts = g_hash_table_new(hash_siblings, are_siblings);
    bool is_needed = !pool->cached_run_ahead && pool->job.check && !pool->work.is_short_of_memory;
    for (size_t i = 0; is_needed && i < pool->work.problems->entries->len; i++) {
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, text_of(pool, i)));
        g_hash_table_insert(counts, (gpointer)text_of(pool, i), GSIZE_TO_POINTER(count + 1));
    }
    return counts;
}

static pool_worker *cached_for(const worker_pool *pool, size_t index) {
    return &pool->cached[index / STRIPE % pool->cached_count];
}

static worker *first_worker(const worker_pool *pool) {
    return pool->cached_run_ahead ? pool->cached->worker : pool->uncached.worker;
}

static void submit_to_cached(worker_pool *pool, size_t index) {
    size_t end = pool->cached_run_ahead ? index + pool->cached_count * MAX_PENDING : index + 1;
    end = MIN(end, pool->work.problems->entries->len);
    for (pool->submitted = MAX(pool->submitted, index); pool->submitted < end; pool->submitted++) {
        job *j = job_for(pool, pool->submitted, 0, false);
        j->has_second_run = true;
        worker_submit(cached_for(pool, pool->submitted)->worker, j);
    }
}

worker_pool *pool_start(const workload *work, const target *t, GError **error) {
    g_autoptr(worker_pool) pool = g_new(worker_pool, 1);
    *pool = (worker_pool){*work, *t, *t, .job = *work->job_template};
    size_t stripes = (work->problems->entries->len + STRIPE - 1) / STRIPE;
    pool->cached_run_ahead =
        !pool->job.time && !work->every_implementation && !work->is_short_of_memory;
    pool->cached_count = pool->cached_run_ahead ? MAX(MIN((size_t)work->jobs, stripes), 1) : 1;
    pool->siblings = count_siblings(pool);
    pool->cached_target.has_cache = true;
    /* Idle threads must not spin while another worker is busy, least of all while it is being
     * timed. */
    pool->cached_target.shares_cpus |= pool->cached_count > 1 || !pool->cached_run_ahead;
    pool->uncached_target.shares_cpus |= pool->cached_run_ahead;
    pool->uncached = (pool_worker){worker_new(&pool->uncached_target), g_ptr_array_new()};
    pool->cached = g_new(pool_worker, pool->cached_count);
    for (size_t i = 0; i < pool->cached_count; i++)
        pool->cached[i] = (pool_worker){worker_new(&pool->cached_target), g_ptr_array_new()};
    for (size_t i = 0; pool->cached_run_ahead && i < pool->cached_count; i++)
        if (!worker_launch(pool->cached[i].worker, error))
            return NULL;
    /* The workers can then begin while the supervisor is still hashing the library. */
    if (pool->cached_run_ahead)
        submit_to_cached(pool, 0);
    return worker_await(first_worker(pool), error) ? g_steal_pointer(&pool) : NULL;
}

static void pool_worker_clear(pool_worker *m) {
    worker_stop(m->worker);
    g_ptr_array_unref(m->history);
}

static void early_outcome_free(gpointer data) {
    g_ptr_array_unref(((early_outcome *)data)->earlier);
    g_free(data);
}

void pool_stop(worker_pool *pool) {
    g_queue_clear_full(&pool->early, early_outcome_free);
    for (size_t i = 0; i < pool->cached_count; i++)
        worker_ask_to_exit(pool->cached[i].worker);
    pool_worker_clear(&pool->uncached);
    for (size_t i = 0; i < pool->cached_count; i++)
        pool_worker_clear(&pool->cached[i]);
    g_hash_table_unref(pool->siblings);
    g_free(pool->cached);
    g_free(pool);
}

const backend_info *pool_backend_info(const worker_pool *pool) {
    return worker_backend_info(first_worker(pool));
}

static void append_reason(outcome *o, const char *line) {
    g_autofree char *longer = g_strconcat(o->reason, "\n", line, NULL);
    g_strlcpy(o->reason, longer, sizeof o->reason);
}

/* Finds out whether a failure needs earlier problems, by replaying it on the kind of worker that
 * its repro command would use. A time-out is not replayed, since that would take as long again. */
static bool find_earlier(worker_pool *pool, const pool_worker *m, size_t index, outcome *o,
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
        append_reason(o, "it passes alone, and fails after what its repro runs first");
    else
        g_ptr_array_set_size(earlier, 0);
    if (verdict == DID_NOT_REPEAT)
        append_reason(o, "it did not fail again, alone or after the problems before it");
    return true;
}

static bool collect(worker_pool *pool, pool_worker *m, size_t index, outcome *o, GPtrArray *earlier,
                    GError **error) {
    if (!worker_collect(m->worker, o, error) ||
        (status_is_wrong(o->status) && !find_earlier(pool, m, index, o, earlier, error)))
        return false;
    if (m->history->len == MAX_HISTORY)
        g_ptr_array_remove_range(m->history, 0, MAX_HISTORY / 4);
    if (!status_is_skip(o->status) && !g_ptr_array_find(m->history, text_of(pool, index), NULL))
        g_ptr_array_add(m->history, (gpointer)text_of(pool, index));
    if (o->needs_restart)
        g_ptr_array_set_size(m->history, 0);
    return true;
}

static bool needs_second_run(const worker_pool *pool, const outcome *cached) {
    return !status_is_wrong(cached->status) && (cached->may_be_cached || !pool->cached_run_ahead);
}

/* Collects the outcome with the cache, and submits the run without it if that is needed. */
static bool collect_cached(worker_pool *pool, size_t index, outcome *o, GPtrArray *earlier,
                           GError **error) {
    submit_to_cached(pool, index);
    if (!collect(pool, cached_for(pool, index), index, o, earlier, error))
        return false;
    if (needs_second_run(pool, o))
        worker_submit(pool->uncached.worker,
                      job_for(pool, index, 0, pool->work.job_template->time));
    return true;
}

static bool look_ahead(worker_pool *pool, size_t index, GError **error) {
    size_t end = MIN(index + 1 + LOOK_AHEAD, pool->work.problems->entries->len);
    if (!worker_launch(pool->uncached.worker, error))
        return false;
    for (size_t next = index + 1 + pool->early.length; next < end; next++) {
        early_outcome *e = g_new(early_outcome, 1);
        e->earlier = g_ptr_array_new();
        g_queue_push_tail(&pool->early, e);
        if (!collect_cached(pool, next, &e->outcome, e->earlier, error))
            return false;
    }
    return true;
}

static bool take_cached(worker_pool *pool, size_t index, outcome *o, GPtrArray *earlier,
                        GError **error) {
    early_outcome *e = g_queue_pop_head(&pool->early);
    if (!e)
        return collect_cached(pool, index, o, earlier, error);
    *o = e->outcome;
    g_ptr_array_extend(earlier, e->earlier, NULL, NULL);
    early_outcome_free(e);
    return true;
}

bool pool_run(worker_pool *pool, size_t index, int implementation, outcome *o, GPtrArray *earlier,
              GError **error) {
    g_ptr_array_set_size(earlier, 0);
    bool has_sibling =
        GPOINTER_TO_SIZE(g_hash_table_lookup(pool->siblings, text_of(pool, index))) > 1;
    bool uses_cache = pool->cached_run_ahead || (has_sibling && implementation == 0);
    if (!uses_cache)
        worker_submit(pool->uncached.worker,
                      job_for(pool, index, implementation, pool->work.job_template->time));
    else if (!take_cached(pool, index, o, earlier, error))
        return false;
    else if (!needs_second_run(pool, o))
        return true;
    if ((pool->cached_run_ahead && !look_ahead(pool, index, error)) ||
        !collect(pool, &pool->uncached, index, &pool->second, earlier, error))
        return false;
    /* The run without the cache decides, unless it would hide a known defect that showed only with
     * the cache. */
    if (!uses_cache || !*o->known_ordinary.text || *pool->second.known_ordinary.text ||
        status_is_wrong(pool->second.status))
        *o = pool->second;
    return true;
}
