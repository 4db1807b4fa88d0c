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
    target_pool *pool;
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

/* After an error, such as an interrupt, failures are recorded without being shrunk. */
static void triage_one(triage *q, queued_failure *l) {
    finding *like = find_like(q, l);
    if (like) {
        like->failures++;
        failure_free(l->fault);
        return;
    }
    if (!q->error)
        shrink(q->pool, &l->fault, &q->effort, &q->error);
    const finding *fresh = findings_add(q->findings, l->fault, &l->traits);
    if (fresh)
        q->sink(q->context, fresh, q->error ? NULL : &q->error);
    q->has_failed = q->error != NULL;
}

static void *work(void *context) {
    triage *q = context;
    for (;;) {
        g_autofree queued_failure *l = g_async_queue_pop(q->queue);
        if (!l->fault)
            break;
        triage_one(q, l);
    }
    /* The workers are stopped here, since their parent-death signal fires when this thread ends. */
    target_pool_free(q->pool);
    return NULL;
}

triage *triage_begin(const target_pool *targets, GPtrArray *findings, finding_sink *sink,
                     void *context) {
    triage *q = g_new(triage, 1);
    *q = (triage){target_pool_copy(targets), findings, sink, context, g_async_queue_new()};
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
    bool ok = !q->error;
    if (!ok)
        g_propagate_error(error, q->error);
    g_free(q);
    return ok;
}
