#include "harness/fuzz/fleet.h"

#include "harness/fuzz/dice.h"

enum { MAX_ALIVE = 20, RESTART_EFFORT = 30, TIMEOUT_EFFORT = 400 };

typedef struct {
    worker *worker;
    greeting hello;
    int pending;
    uint64_t last_use;
} berth;

struct fleet {
    GArray *targets;
    berth *berths;
    uint64_t uses;
};

fleet *fleet_new(GArray *targets) {
    for (guint i = 0; i < targets->len; i++) {
        target *t = &g_array_index(targets, target, i);
        t->shares_cpus = true;
        /* Every other worker soon waits for one that hangs. */
        t->hang_timeout = t->timeout / 10;
        /* Another backend may start threads as it opens. */
        t->setup.revives = !*t->setup.module;
    }
    fleet *f = g_new(fleet, 1);
    *f = (fleet){targets, g_new0(berth, targets->len), 0};
    return f;
}

fleet *fleet_twin(const fleet *f) { return fleet_new(g_array_copy(f->targets)); }

void fleet_free(fleet *f) {
    for (guint i = 0; i < f->targets->len; i++)
        g_clear_pointer(&f->berths[i].worker, worker_stop);
    g_array_unref(f->targets);
    g_free(f->berths);
    g_free(f);
}

guint fleet_size(const fleet *f) { return f->targets->len; }

const target *fleet_target(const fleet *f, guint index) {
    return &g_array_index(f->targets, target, index);
}

const greeting *fleet_greeting(const fleet *f, guint index) { return &f->berths[index].hello; }

static bool same_isa(const fleet *f, guint a, guint b) {
    return strcmp(fleet_target(f, a)->setup.isa.text, fleet_target(f, b)->setup.isa.text) == 0;
}

static bool has_best_isa(const fleet *f, guint index) {
    return same_isa(f, index, fleet_size(f) - 1);
}

guint fleet_any_target(const fleet *f, GRand *random) {
    guint chosen = 0;
    double total = 0;
    for (guint i = 0; i < fleet_size(f); i++) {
        double weight = (has_best_isa(f, i) ? 3.0 : 1.0) / fleet_target(f, i)->setup.threads;
        total += weight;
        if (with_chance(random, weight / total))
            chosen = i;
    }
    return chosen;
}

bool fleet_is_plainer(const fleet *f, guint a, guint b) {
    int more_threads = fleet_target(f, b)->setup.threads - fleet_target(f, a)->setup.threads;
    return same_isa(f, a, b) ? more_threads > 0 : more_threads == 0 && has_best_isa(f, a);
}

static void make_room(fleet *f) {
    berth *idlest = NULL;
    int alive = 0;
    for (berth *b = f->berths; b < f->berths + fleet_size(f); b++) {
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
    return o->retires || o->status == STATUS_CRASH ? RESTART_EFFORT : 1;
}

void trial_to_job(const trial *t, job *j) {
    memset(j, 0, offsetof(job, problem));
    j->check = true;
    j->seed = t->data_seed;
    j->implementation = t->passed_over;
    g_strlcpy(j->problem, t->text, sizeof j->problem);
}

bool fleet_submit(fleet *f, const trial *t, GError **error) {
    berth *b = &f->berths[t->target];
    if (!b->worker) {
        make_room(f);
        b->worker = worker_new(fleet_target(f, t->target));
        if (!worker_launch(b->worker, error))
            return false;
    }
    job j;
    trial_to_job(t, &j);
    worker_submit(b->worker, &j);
    b->pending++;
    b->last_use = ++f->uses;
    return true;
}

bool fleet_collect(fleet *f, const trial *t, outcome *o, GError **error) {
    berth *b = &f->berths[t->target];
    b->pending--;
    if (!worker_collect(b->worker, o, error))
        return false;
    if (!*b->hello.files)
        b->hello = *worker_greeting(b->worker);
    return true;
}

bool fleet_run(fleet *f, const trial *t, outcome *o, GError **error) {
    return fleet_submit(f, t, error) && fleet_collect(f, t, o, error);
}
