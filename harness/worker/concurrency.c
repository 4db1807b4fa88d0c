/* Runs two instances of one kernel on two threads, until enough of their calls have overlapped. */
#include "harness/worker/concurrency.h"

#include "harness/base/clock.h"
#include "harness/worker/instance.h"

/* On a busy machine the threads may take turns on one CPU. Calls then overlap only where one is
 * preempted, so there is a time limit too. */
enum { WANTED_OVERLAPS = 32, LIMIT_MS = 50 };

typedef struct {
    _Atomic int in_call, overlaps, calls[2];
    _Atomic bool is_stopped;
    int64_t deadline;
} race;

typedef struct {
    race *race;
    int side;
    instance *instance;
    qb_status status;
    qb_text reason;
} caller;

static bool is_over(race *r) {
    return r->calls[0] > 1 && r->calls[1] > 1 &&
           (r->overlaps >= WANTED_OVERLAPS || now_ns() > r->deadline);
}

/* The reference runs on one thread at a time, so a result that it has not seen stops both. */
static void call_repeatedly(caller *c) {
    race *r = c->race;
    instance *in = c->instance;
    do {
        reset_outputs(&in->tensors);
        r->overlaps += r->in_call++ > 0;
        c->status = in->worker->backend->execute(in->kernel, &c->reason);
        r->in_call--;
        r->calls[c->side]++;
        if (c->status != QB_OK || !was_judged(in->worker, result_key(&in->tensors)))
            r->is_stopped = true;
    } while (!r->is_stopped && !is_over(r));
}

static gpointer second_thread(gpointer data) {
    caller *c = data;
    caller_state_write(c->instance->worker->caller);
    /* A new thread inherits its CPUs, which are just one if the run is timed. */
    const pinning *cpus = &c->instance->worker->pinning;
    pinning_apply(cpus, cpus->count - 1);
    call_repeatedly(c);
    return NULL;
}

bool check_concurrency(worker_state *w) {
    if (!w->identity.shares_kernels)
        return true;
    /* oneDNN permits concurrent calls only if each has a scratchpad from the caller. */
    g_autoptr(instance) first = instance_new(w);
    g_autoptr(instance) second = instance_new(w);
    first->problem.scratchpad = second->problem.scratchpad = 1;
    if (!instance_create(first, NULL, 0) ||
        (first->has_kernel && !instance_create(second, first, 1)))
        return false;
    race r = {.deadline = now_ns() + LIMIT_MS * NS_PER_MS};
    caller callers[] = {{&r, 0, first}, {&r, 1, second}};
    while (second->has_kernel && !is_over(&r)) {
        state_stage(w, "executing on two threads at once");
        r.is_stopped = false;
        GThread *thread = g_thread_new("second", second_thread, &callers[1]);
        call_repeatedly(&callers[0]);
        g_thread_join(thread);
        for (const caller *c = callers; c < callers + 2; c++)
            if (!state_after_call(w, c->status, &c->reason) ||
                !instance_judge(c->instance, ", when two threads execute the kernel at once"))
                return false;
    }
    return true;
}
