/* The triage thread, and its budget for shrinking. */
#include "harness/fuzz/triage.h"

#include "harness/run/interrupt.h"

/* The budget for shrinking, in the units of effort_of(). It grows by one for every
 * TRIALS_PER_EFFORT trials drawn. */
enum { INITIAL_EFFORT_BUDGET = 3000, TRIALS_PER_EFFORT = 6 };

typedef struct {
    failure *fault; /* NULL ends the thread */
    trait_set traits;
    int64_t drawn;
} queued_failure;

struct triage {
    target_pool *pool, *base;
    int64_t *left_out;
    GHashTable *unconfirmed; /* the signatures of the failures that were not confirmed */
    GPtrArray *findings;
    finding_sink *sink;
    void *context;
    GAsyncQueue *queue;
    GThread *thread;
    int64_t effort;
    GError *error;
    atomic_bool is_out_of_time, has_failed;
};

/* The finding that the failure joins without being shrunk, or NULL. Once the budget is spent, any
 * finding with the same signature will do. */
static finding *find_like(const triage *q, const queued_failure *l) {
    finding *like = findings_match(q->findings, l->fault, &l->traits);
    bool is_spent = q->is_out_of_time || q->error ||
                    q->effort > INITIAL_EFFORT_BUDGET + l->drawn / TRIALS_PER_EFFORT;
    return like || !is_spent ? like : findings_match(q->findings, l->fault, NULL);
}

/* False if the failure is left out, which is then counted. */
static bool is_kept(triage *q, attribution found) {
    q->left_out[found] += found != REGRESSION;
    return found == REGRESSION;
}

/* Every failure is run on the base, so that is not charged to the budget for shrinking. */
static bool passes_on_base(triage *q, const failure *fault) {
    return is_kept(q, ask_base(q->base, &fault->trial, &(int64_t){0}, &q->error));
}

/* A race that both builds have can fill the queue with failures that are never confirmed. Once the
 * time is up, those are not tried again. */
static bool is_confirmed(triage *q, const failure *fault) {
    if (q->is_out_of_time && g_hash_table_contains(q->unconfirmed, fault->signature.text))
        return is_kept(q, LEFT_OUT_UNDECIDED);
    attribution found = confirm_regression(q->pool, q->base, fault, &q->effort, &q->error);
    if (found != REGRESSION)
        g_hash_table_add(q->unconfirmed, g_strdup(fault->signature.text));
    return is_kept(q, found);
}

/* A step of shrinking runs only once on each side, so the smallest problem must be confirmed too.
 * If it is not, the failure stays as it was. */
static void shrink_regression(triage *q, failure **fault) {
    g_autoptr(failure) smallest = failure_copy(*fault);
    shrink(q->pool, q->base, &smallest, &q->effort, &q->error);
    if (confirm_regression(q->pool, q->base, smallest, &q->effort, &q->error) != REGRESSION)
        return;
    failure_free(*fault);
    *fault = g_steal_pointer(&smallest);
}

/* After an error, such as an interrupt, failures are recorded without being shrunk. With a base
 * they are left out instead, since they cannot be confirmed. */
static void triage_one(triage *q, queued_failure *l) {
    g_autoptr(failure) fault = l->fault;
    failure_name_implementation(fault);
    if (q->base && !passes_on_base(q, fault))
        return;
    finding *like = find_like(q, l);
    if (like) {
        like->failures++;
        return;
    }
    if (q->base && !is_confirmed(q, fault))
        return;
    if (q->base)
        shrink_regression(q, &fault);
    else if (!q->error)
        shrink(q->pool, NULL, &fault, &q->effort, &q->error);
    const finding *fresh = findings_add(q->findings, g_steal_pointer(&fault), &l->traits);
    if (fresh)
        q->sink(q->context, fresh, q->error ? NULL : &q->error);
}

static void *work(void *context) {
    triage *q = context;
    for (;;) {
        g_autofree queued_failure *l = g_async_queue_pop(q->queue);
        if (!l->fault)
            break;
        triage_one(q, l);
        q->has_failed = q->error != NULL;
    }
    /* The workers are stopped here, since their parent-death signal fires when this thread ends. */
    target_pool_free(q->pool);
    g_clear_pointer(&q->base, target_pool_free);
    return NULL;
}

triage *triage_begin(const target_pool *targets, base_build *base, GPtrArray *findings,
                     finding_sink *sink, void *context) {
    triage *q = g_new(triage, 1);
    *q = (triage){target_pool_copy(targets),
                  base->pool ? target_pool_copy(base->pool) : NULL,
                  base->left_out,
                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                  findings,
                  sink,
                  context,
                  g_async_queue_new()};
    /* Before the thread starts, so that it inherits the mask. A signal delivered to it would
     * otherwise end the process. */
    interrupts_defer();
    q->thread = g_thread_new("shrinking", work, q);
    return q;
}

void triage_add(triage *q, failure *fault, const trait_set *traits, int64_t drawn) {
    g_async_queue_push(q->queue,
                       g_memdup2(&(queued_failure){fault, *traits, drawn}, sizeof(queued_failure)));
}

bool triage_has_failed(const triage *q) { return q->has_failed; }

bool triage_end(triage *q, bool is_out_of_time, GError **error) {
    q->is_out_of_time = is_out_of_time;
    g_async_queue_push(q->queue, g_new0(queued_failure, 1));
    g_thread_join(q->thread);
    g_async_queue_unref(q->queue);
    g_hash_table_unref(q->unconfirmed);
    bool ok = !q->error;
    if (!ok)
        g_propagate_error(error, q->error);
    g_free(q);
    return ok;
}
