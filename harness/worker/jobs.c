/* What each kind of job does: check, time, prepare for turns, take a turn, or sweep. */
#include "harness/worker/worker.h"

#include "harness/base/hash.h"
#include "harness/sweep/sweep.h"
#include "harness/timing/turn.h"

static uint64_t hash_outputs(const plan *pl) {
    uint64_t hash = 0;
    for (int i = 0; i < pl->op.tensor_count; i++)
        if (pl->tensors[i]->is_output)
            hash = hash_bytes(hash, pl->tensors[i]->data, pl->tensors[i]->size);
    return hash;
}

static bool gives_same_bits(worker_state *w) {
    enum { REPEATS = 3 };
    uint64_t first = hash_outputs(&w->plan);
    for (int i = 0; i < REPEATS; i++) {
        refill_outputs(&w->tensors);
        if (!state_execute(w))
            return false;
        if (hash_outputs(&w->plan) != first)
            return state_end(w, STATUS_FAIL, "another execution on the same data gave other bits");
    }
    return true;
}

/* Executes and judges each pass. The passes alternate between exact and full-range data. */
static bool check(worker_state *w, const job *j) {
    const checker *c = w->plan.checker;
    check_totals found = {.report = w->reason, .known_report = w->known_details};
    for (int pass = 0; pass < w->plan.passes && !found.faults && !found.memory_damaged; pass++) {
        if (!state_fill(w, pass, pass % 2 ? DATA_FULL_RANGE : DATA_EXACT) || !state_execute(w) ||
            (j->same_bits && !gives_same_bits(w)))
            return false;
        state_stage(w, "judging the result");
        if (c->prepare && !c->prepare(&w->plan, w->tensors.buffer_cache))
            return state_out_of_memory(w);
        judge(&w->tensors, known_filter(w->known), &found);
    }
    w->outcome->figures.max_ulp = found.worst.ulps;
    w->outcome->figures.bound_used = found.worst.share;
    w->outcome->needs_restart = found.memory_damaged;
    w->outcome->status = found.faults ? STATUS_FAIL : found.excused ? STATUS_KNOWN : STATUS_PASS;
    if (w->outcome->status == STATUS_PASS && found.elements > 0 && found.unjudged == found.elements)
        return state_end(w, STATUS_INVALID, "every element follows from a NaN or an overflow");
    return !found.faults && !found.memory_damaged;
}

static bool get_ready_to_time(worker_state *w, const job *j) {
    w->outcome->was_timing = w->activity->is_timing = true;
    if (!state_fill(w, 0, DATA_ORDINARY) || !state_execute(w))
        return false;
    state_stage(w, "timing");
    return !j->cold || (w->eviction = eviction_buffer(w->tensors.buffer_cache)) ||
           state_out_of_memory(w);
}

static void measure(worker_state *w, const job *j) {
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
    if (!ok)
        state_backend_failed(w, QB_ERROR, &reason);
}

static void run(worker_state *w, const job *j) {
    if (!state_create(w, j) || (j->check && !check(w, j)))
        return;
    if (j->no_reference && strstr(w->outcome->impl.text, "ref"))
        state_end(w, STATUS_FAIL, "it fell back to a reference implementation");
    else if (j->time && get_ready_to_time(w, j))
        measure(w, j);
}

static void sweep(worker_state *w, const job *j) {
    if (!state_create(w, j) || !state_fill(w, 1, DATA_ORDINARY))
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
    if (j->kind == JOB_RUN)
        run(w, j);
    else if (j->kind == JOB_SWEEP)
        sweep(w, j);
    else if (j->kind == JOB_TURN && !w->has_kernel)
        state_end(w, STATUS_FAIL, "the worker that held the problem is gone");
    else if (j->kind == JOB_TURN || (state_create(w, j) && get_ready_to_time(w, j)))
        measure(w, j);
    o->known_matched = known_matched(w->known);
    o->known_hit = known_hit(w->known);
    if (!status_is_wrong(o->status))
        o->known_ordinary = known_hit_ordinary(w->known);
    o->needs_restart |= j->kind == JOB_RUN && w->may_be_damaged;
    /* The kernel is destroyed now, so that a crash in its destruction is blamed on this problem. */
    if ((j->kind == JOB_RUN || j->kind == JOB_SWEEP) && !o->needs_restart)
        state_clear(w);
    if (o->payload_size > 0)
        return offsetof(outcome, reason) + o->payload_size;
    known_explain(w->known, w->reason);
    if (o->status == STATUS_KNOWN)
        g_string_append(w->reason, w->known_details->str);
    g_strlcpy(o->reason, g_strchomp(w->reason->str), sizeof o->reason);
    return offsetof(outcome, reason) + strlen(o->reason) + 1;
}
