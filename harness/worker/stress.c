/* The checks that take too long for every problem: many executions, many creations, concurrent
 * calls, and a caller whose floating-point settings are unusual. */
#include "harness/worker/concurrency.h"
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
