/* Runs a failure on the base, and repeats it on both sides to rule out chance. */
#include "harness/fuzz/regression.h"

/* If a defect shows with chance p in a process of either build, it is confirmed with chance
 * p^4 (1 - p)^24, which is at most 1 in 97,000. The base has most of the runs because a pass costs
 * less than a hang, and so that a regression that does not always show can still be confirmed. */
enum { NEW_PROCESSES = 4, BASE_PROCESSES_FOR_EACH = 6 };

/* The second run finds the heap as the first one left it. That shows a read of uninitialized
 * memory, which in a new process mostly gives zeros. */
enum { RUNS_IN_A_BASE_PROCESS = 2 };

static attribution attribution_of(status on_base) {
    if (status_is_skip(on_base))
        return on_base == STATUS_INVALID ? LEFT_OUT_INVALID : LEFT_OUT_UNSUPPORTED;
    return on_base == STATUS_PASS ? REGRESSION : LEFT_OUT_WRONG;
}

/* After a crash in creation, a later implementation is known only by its index, which differs
 * between builds. So none of the base's later implementations may be wrong. */
static attribution ask_later_implementations(target_pool *base, trial t, int64_t *effort,
                                             GError **error) {
    outcome o;
    for (t.impl_index = 1; target_pool_run(base, &t, &o, error); t.impl_index++) {
        *effort += effort_of(&o);
        if (status_is_wrong(o.status))
            return LEFT_OUT_WRONG;
        if (o.exhausted)
            return REGRESSION;
    }
    return LEFT_OUT_UNDECIDED;
}

attribution ask_base(target_pool *base, const trial *t, int64_t *effort, GError **error) {
    outcome o;
    if (*error || !target_pool_run(base, t, &o, error))
        return LEFT_OUT_UNDECIDED;
    *effort += effort_of(&o);
    if (o.status == STATUS_PASS && t->impl_index > 0)
        return ask_later_implementations(base, *t, effort, error);
    return attribution_of(o.status);
}

/* The children of a fork server share its addresses and heap, so each process is started anew. */
static worker *new_process(const target_pool *pool, const trial *t, int64_t *effort) {
    target alone = *target_pool_target(pool, t->target);
    alone.setup.uses_fork_server = false;
    *effort += RESTART_EFFORT;
    return worker_new(&alone);
}

static attribution repeat_on_new(const target_pool *new, const failure *fault, int64_t *effort,
                                 GError **error) {
    g_autoptr(worker) w = new_process(new, &fault->trial, effort);
    job j;
    outcome o;
    trial_to_job(&fault->trial, &j);
    if (!worker_do(w, &j, &o, error))
        return LEFT_OUT_UNDECIDED;
    return failure_recurs(fault, &o) ? REGRESSION : LEFT_OUT_UNREPEATABLE;
}

static attribution repeat_on_base(const target_pool *base, const trial *t, int64_t *effort,
                                  GError **error) {
    g_autoptr(worker) w = new_process(base, t, effort);
    job j;
    outcome o = {.status = STATUS_PASS};
    trial_to_job(t, &j);
    for (int run = 0; run < RUNS_IN_A_BASE_PROCESS && o.status == STATUS_PASS; run++)
        if (!worker_do(w, &j, &o, error))
            return LEFT_OUT_UNDECIDED;
    return attribution_of(o.status);
}

attribution confirm_regression(const target_pool *new, const target_pool *base,
                               const failure *fault, int64_t *effort, GError **error) {
    attribution found = *error ? LEFT_OUT_UNDECIDED : REGRESSION;
    /* The sides take turns, since a race may show only while the machine is busy. */
    for (int i = 0; i < NEW_PROCESSES && found == REGRESSION; i++) {
        found = repeat_on_new(new, fault, effort, error);
        for (int k = 0; k < BASE_PROCESSES_FOR_EACH && found == REGRESSION; k++)
            found = repeat_on_base(base, &fault->trial, effort, error);
    }
    return found;
}
