/* The checks that take too long for every problem: many executions, many creations, concurrent
 * calls, and a caller whose floating-point settings are unusual. */
#include "harness/base/clock.h"
#include "harness/worker/instance.h"
#include "harness/worker/leaks.h"

/* The executions of a problem add up to about this much work: see plan_work(). */
enum { TOTAL_WORK = 1 << 22, MIN_EXECUTIONS = 14, MAX_EXECUTIONS = 1 << 17, CREATIONS = 14 };

typedef struct {
    worker_state *worker;
    instance *instance;
    bool is_over; /* a step has ended the job */
} repetition;

static bool execute_again(void *context) {
    repetition *r = context;
    reset_outputs(&r->worker->tensors);
    r->is_over = !state_execute(r->worker) || !judge_result(r->worker, ", in repeated executions");
    return !r->is_over;
}

static bool create_again(void *context) {
    repetition *r = context;
    worker_state *w = r->worker;
    instance *in = r->instance;
    qb_text reason = {""};
    r->is_over = !instance_create(in, NULL, 0);
    if (r->is_over || !in->has_kernel)
        return false;
    state_stage(w, "executing another kernel");
    r->is_over = !state_after_call(w, w->backend->execute(in->kernel, &reason), &reason) ||
                 !instance_judge(in, ", when the kernel is created again");
    return !r->is_over;
}

static bool repeat(repetition *r, bool (*step)(void *context), int64_t wanted, const char *name) {
    worker_state *w = r->worker;
    /* The first step fills caches, and leaves an instance with a kernel, as each later one does. */
    double leaked = step(r) ? repeat_and_find_leak(step, r, wanted) : 0;
    if (leaked > 0) {
        int64_t faults = w->found.faults;
        report_fault(SYMPTOM_LEAK, known_filter(w->known), &w->found, "memory grows with each %s",
                     name);
        if (w->found.faults > faults)
            g_string_append_printf(w->reason, "  by about %.2g bytes\n", leaked);
        w->outcome->needs_restart = true;
    }
    return !r->is_over && !w->found.faults;
}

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

/* Runs two instances of one kernel on two threads, each on data of its own, until enough of their
 * calls have overlapped. It does nothing where the backend cannot share a kernel. */
static bool check_concurrency(worker_state *w) {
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

/* A library that sets the usual state when it returns, instead of the one that it found, shows only
 * here. The result is not judged, as the bounds assume rounding to nearest. */
static bool keeps_unusual_state(worker_state *w) {
    caller_state usual = w->caller;
    reset_outputs(&w->tensors);
    caller_state_write(w->caller = caller_state_unusual(usual));
    w->found.occasion = ", where the caller had set it otherwise than usual";
    bool is_kept = state_execute(w);
    w->found.occasion = NULL;
    caller_state_write(w->caller = usual);
    /* A thread that OpenMP started during the call has inherited the unusual state. */
    caller_state_restore_pool(usual);
    return is_kept;
}

bool stress_kernel(worker_state *w) {
    /* With the primitive cache, creating the kernel again would generate no code. */
    w->outcome->may_be_cached = true;
    if (w->changed_by_open)
        report_fault(SYMPTOM_STATE, known_filter(w->known), &w->found,
                     "loading the backend left %s changed", w->changed_by_open);
    g_autoptr(instance) other = instance_new(w);
    repetition r = {w, other};
    double executions =
        CLAMP(TOTAL_WORK / (plan_work(&w->plan) + 1), MIN_EXECUTIONS, MAX_EXECUTIONS);
    return repeat(&r, execute_again, (int64_t)executions, "execution") &&
           repeat(&r, create_again, CREATIONS, "creation") && check_concurrency(w) &&
           state_check_pool(w) && keeps_unusual_state(w);
}
