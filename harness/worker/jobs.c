/* What each kind of job does: check, time, prepare for turns, take a turn, or sweep. */
#include "harness/worker/worker.h"

#include "harness/sweep/sweep.h"
#include "harness/timing/turn.h"

static bool check(worker_state *w, const job *j) {
    w->outcome->status = STATUS_PASS;
    bool is_right = check_kernel(w, j) && (!w->problem.stress || stress_kernel(w));
    if (w->judged_count > 0) {
        w->outcome->figures.max_ulp = w->found.worst.ulps;
        w->outcome->figures.bound_used = w->found.worst.share;
    }
    return is_right;
}

/* A job that does not check takes the first result as right, so that only a change in it calls for
 * the reference. */
static bool get_ready_to_time(worker_state *w, const job *j) {
    w->outcome->was_timing = w->activity->is_timing = true;
    if (!state_fill(w, (filling){0, DATA_ORDINARY, .outputs = PLACED_AT_START}) ||
        !state_execute(w))
        return false;
    if (!j->check)
        count_as_judged(w, result_key(&w->tensors));
    state_stage(w, "timing");
    return !j->cold || (w->eviction = eviction_buffer(w->tensors.buffer_cache)) ||
           state_out_of_memory(w);
}

/* The last timed call has left its result, unless each call builds on the one before. But a call
 * that did nothing would have left a right result too, so one more starts from poison. */
static void judge_timed_calls(worker_state *w) {
    w->outcome->was_timing = w->activity->is_timing = true;
    if (!reads_own_output(&w->plan) && !judge_result(w, ", in the timed calls"))
        return;
    reset_outputs(&w->tensors);
    if (state_execute(w))
        judge_result(w, ", after the timed calls");
}

static bool measure(worker_state *w, const job *j) {
    qb_text reason = {""};
    stopwatch s = {w->backend, w->kernel, &w->tensors, w->eviction, &reason};
    bool ok;
    if (j->kind == JOB_RUN) {
        ok = time_kernel(&s, &w->outcome->figures);
    } else if (j->kind == JOB_PREPARE) {
        int64_t calls;
        ok = warm_up(&s, &calls);
    } else {
        ok = time_turn(&s, j->turn, &w->outcome->figures, &w->outcome->calls);
    }
    return state_after_call(w, ok ? QB_OK : QB_ERROR, &reason);
}

static void run(worker_state *w, const job *j) {
    if (!state_create(w, j))
        return;
    bool is_timed = j->time && can_be_timed(&w->problem, w->threads);
    /* A problem that cannot be timed is checked instead. */
    bool is_checked = j->check || (j->time && !is_timed);
    if (is_checked && !check(w, j))
        return;
    if (j->no_reference && uses_reference_implementation(w))
        state_end(w, STATUS_FAIL, "it fell back to a reference implementation");
    else if (is_timed && get_ready_to_time(w, j) && measure(w, j))
        judge_timed_calls(w);
}

/* A process's first kernel also pays for what the library sets up once. That is no part of a
 * problem's creation time, so the first kernel is created twice. */
static bool prepare(worker_state *w, const job *j) {
    bool is_first = !w->problem.driver;
    return state_create(w, j) && (!is_first || state_create(w, j)) && get_ready_to_time(w, j);
}

static void sweep(worker_state *w, const job *j) {
    if (!state_create(w, j) ||
        !state_fill(w, (filling){1, DATA_ORDINARY, .outputs = PLACED_AT_START}))
        return;
    state_stage(w, "sweeping");
    qb_text reason = {""};
    outcome *o = w->outcome;
    o->status = STATUS_PASS;
    if (!sweep_codes(&(sweep_kernel){&w->plan, w->backend, w->kernel, known_filter(w->known)},
                     j->first, j->count, j->stride, o->reason, &o->payload_size, &reason)) {
        o->payload_size = 0;
        state_end(w, STATUS_FAIL, reason.text);
    }
    if (!state_after_call(w, QB_OK, NULL))
        o->payload_size = 0;
}

/* The kernel is destroyed in its own job, so that a fault in that is blamed on this problem. */
static void finish_problem(worker_state *w) {
    outcome *o = w->outcome;
    o->needs_restart |= w->found.memory_damaged;
    if (!w->has_kernel || o->needs_restart)
        return;
    state_clear(w);
    state_after_call(w, QB_OK, NULL);
    if (o->payload_size == 0)
        state_check_pool(w);
}

static void settle_status(const check_totals *found, outcome *o) {
    if (found->faults && !status_is_wrong(o->status))
        o->status = STATUS_FAIL;
    else if (found->excused && (o->status == STATUS_PASS || o->status == STATUS_TIMED))
        o->status = STATUS_KNOWN;
}

size_t do_job(worker_state *w, const job *j, outcome *o) {
    memset(o, 0, offsetof(outcome, reason));
    o->status = STATUS_TIMED;
    o->unexcused = STATUS_FAIL;
    w->activity->is_timing = false;
    o->figures = NO_FIGURES;
    w->outcome = o;
    w->may_be_damaged = false;
    g_string_truncate(w->reason, 0);
    g_string_truncate(w->known_details, 0);
    w->found = (check_totals){.report = w->reason, .known_report = w->known_details};
    if (j->kind == JOB_RUN)
        run(w, j);
    else if (j->kind == JOB_SWEEP)
        sweep(w, j);
    else if (j->kind != JOB_PREPARE && !w->has_kernel)
        state_end(w, STATUS_FAIL, "the worker that held the problem is gone");
    else if (j->kind == JOB_JUDGE)
        judge_timed_calls(w);
    else if (j->kind == JOB_TURN || prepare(w, j))
        measure(w, j);
    o->needs_restart |= j->kind == JOB_RUN && w->may_be_damaged;
    if (j->kind != JOB_PREPARE && j->kind != JOB_TURN)
        finish_problem(w);
    settle_status(&w->found, o);
    o->known_matched = known_matched(w->known);
    o->known_hit = known_hit(w->known);
    if (!status_is_wrong(o->status))
        o->known_ordinary = known_hit_ordinary(w->known);
    if (o->payload_size > 0)
        return offsetof(outcome, reason) + o->payload_size;
    known_explain(w->known, w->reason);
    if (o->status == STATUS_KNOWN)
        g_string_append(w->reason, w->known_details->str);
    g_strlcpy(o->reason, g_strchomp(w->reason->str), sizeof o->reason);
    return offsetof(outcome, reason) + strlen(o->reason) + 1;
}
