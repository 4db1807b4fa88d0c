/* Starts and stops the fuzzer's workers, and sends trials to them. */
#include "harness/fuzz/target_pool.h"

#include "harness/fuzz/random.h"

enum { MAX_ALIVE = 20 };

typedef struct {
    worker *worker;
    backend_info info;
    int pending;
    uint64_t last_use;
} slot;

struct target_pool {
    GArray *targets;
    slot *slots;
    uint64_t uses;
};

target_pool *target_pool_new(GArray *targets) {
    for (guint i = 0; i < targets->len; i++) {
        target *t = &g_array_index(targets, target, i);
        t->shares_cpus = true;
        /* Outcomes are collected in order, so a worker that hangs soon holds up all the others. */
        t->hang_timeout = t->timeout / 10;
        /* Only oneDNN's backend is known to start no thread as it opens, which a fork server
         * requires. */
        t->setup.uses_fork_server = !*t->setup.module;
    }
    target_pool *pool = g_new(target_pool, 1);
    *pool = (target_pool){targets, g_new0(slot, targets->len), 0};
    return pool;
}

target_pool *target_pool_copy(const target_pool *pool) {
    return target_pool_new(g_array_copy(pool->targets));
}

void target_pool_free(target_pool *pool) {
    for (guint i = 0; i < pool->targets->len; i++)
        g_clear_pointer(&pool->slots[i].worker, worker_stop);
    g_array_unref(pool->targets);
    g_free(pool->slots);
    g_free(pool);
}

guint target_pool_size(const target_pool *pool) { return pool->targets->len; }

const target *target_pool_target(const target_pool *pool, guint index) {
    return &g_array_index(pool->targets, target, index);
}

const backend_info *target_pool_backend_info(const target_pool *pool, guint index) {
    return &pool->slots[index].info;
}

static bool same_isa(const target_pool *pool, guint a, guint b) {
    return strcmp(target_pool_target(pool, a)->setup.isa.text,
                  target_pool_target(pool, b)->setup.isa.text) == 0;
}

bool target_pool_probe(target_pool *pool, GError **error) {
    for (guint i = 0; i < target_pool_size(pool); i++) {
        if (i > 0 && same_isa(pool, i - 1, i))
            continue;
        g_autoptr(worker) w = worker_start(target_pool_target(pool, i), error);
        if (!w)
            return false;
        pool->slots[i].info = *worker_backend_info(w);
    }
    return true;
}

static bool has_best_isa(const target_pool *pool, guint index) {
    return same_isa(pool, index, target_pool_size(pool) - 1);
}

guint target_pool_draw_target(const target_pool *pool, GRand *random) {
    guint chosen = 0;
    double total = 0;
    for (guint i = 0; i < target_pool_size(pool); i++) {
        double weight =
            (has_best_isa(pool, i) ? 3.0 : 1.0) / target_pool_target(pool, i)->setup.threads;
        total += weight;
        if (with_chance(random, weight / total))
            chosen = i;
    }
    return chosen;
}

bool target_pool_is_simpler(const target_pool *pool, guint a, guint b) {
    int more_threads =
        target_pool_target(pool, b)->setup.threads - target_pool_target(pool, a)->setup.threads;
    return same_isa(pool, a, b) ? more_threads > 0 : more_threads == 0 && has_best_isa(pool, a);
}

static void make_room(target_pool *pool) {
    slot *idlest = NULL;
    int alive = 0;
    for (slot *b = pool->slots; b < pool->slots + target_pool_size(pool); b++) {
        alive += b->worker != NULL;
        if (b->worker && b->pending == 0 && (!idlest || b->last_use < idlest->last_use))
            idlest = b;
    }
    if (alive >= MAX_ALIVE && idlest)
        g_clear_pointer(&idlest->worker, worker_stop);
}

int effort_of(const outcome *o) {
    if (o->status == STATUS_TIMEOUT)
        return TIMEOUT_EFFORT;
    return o->needs_restart || o->status == STATUS_CRASH ? RESTART_EFFORT : 1;
}

void trial_to_job(const trial *t, job *j) {
    memset(j, 0, offsetof(job, problem));
    j->check = true;
    j->seed = t->data_seed;
    j->implementation = t->impl_index;
    g_strlcpy(j->problem, t->text, sizeof j->problem);
}

bool target_pool_submit(target_pool *pool, const trial *t, GError **error) {
    slot *b = &pool->slots[t->target];
    if (!b->worker) {
        make_room(pool);
        b->worker = worker_new(target_pool_target(pool, t->target));
        if (!worker_launch(b->worker, error))
            return false;
    }
    job j;
    trial_to_job(t, &j);
    worker_submit(b->worker, &j);
    b->pending++;
    b->last_use = ++pool->uses;
    return true;
}

bool target_pool_collect(target_pool *pool, const trial *t, outcome *o, GError **error) {
    slot *b = &pool->slots[t->target];
    b->pending--;
    if (!worker_collect(b->worker, o, error))
        return false;
    if (!*b->info.files)
        b->info = *worker_backend_info(b->worker);
    return true;
}

bool target_pool_run(target_pool *pool, const trial *t, outcome *o, GError **error) {
    return target_pool_submit(pool, t, error) && target_pool_collect(pool, t, o, error);
}
