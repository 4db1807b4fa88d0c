#include "harness/worker/jobs.h"

#include "harness/base/hash.h"
#include "harness/sweep/block.h"
#include "harness/timing/turn.h"

static uint64_t hash_outputs(const plan *pl) {
    uint64_t hash = 0;
    for (int i = 0; i < pl->op.tensor_count; i++)
        if (pl->tensors[i]->is_output)
            hash = hash_bytes(hash, pl->tensors[i]->data, pl->tensors[i]->size);
    return hash;
}

static bool repeats_its_bits(worker_state *b) {
    enum { REPEATS = 3 };
    uint64_t first = hash_outputs(&b->plan);
    for (int i = 0; i < REPEATS; i++) {
        refill_outputs(&b->tensors);
        if (!bench_execute(b))
            return false;
        if (hash_outputs(&b->plan) != first)
            return bench_end(b, STATUS_FAIL, "another execution on the same data gave other bits");
    }
    return true;
}

static bool check(worker_state *b, const job *j) {
    const checker *d = b->plan.checker;
    check_totals found = {.report = b->reason, .known_report = b->known_details};
    for (int pass = 0; pass < b->plan.passes && !found.faults && !found.memory_damaged; pass++) {
        if (!bench_fill(b, pass, pass % 2 ? DATA_FULL_RANGE : DATA_EXACT) || !bench_execute(b) ||
            (j->same_bits && !repeats_its_bits(b)))
            return false;
        bench_stage(b, "judging the result");
        if (d->prepare && !d->prepare(&b->plan, b->tensors.buffer_cache))
            return bench_out_of_memory(b);
        judge(&b->tensors, known_filter(b->known), &found);
    }
    b->outcome->figures.max_ulp = found.worst.ulps;
    b->outcome->figures.bound_used = found.worst.share;
    b->outcome->retires = found.memory_damaged;
    b->outcome->status = found.faults ? STATUS_FAIL : found.excused ? STATUS_KNOWN : STATUS_PASS;
    if (b->outcome->status == STATUS_PASS && found.elements > 0 && found.unjudged == found.elements)
        return bench_end(b, STATUS_INVALID, "every element follows from a NaN or an overflow");
    return !found.faults && !found.memory_damaged;
}

static bool get_ready_to_time(worker_state *b, const job *j) {
    b->outcome->was_timing = b->progress->is_timing = true;
    if (!bench_fill(b, 0, DATA_ORDINARY) || !bench_execute(b))
        return false;
    bench_stage(b, "timing");
    return !j->cold || (b->eviction = eviction_buffer(b->tensors.buffer_cache)) ||
           bench_out_of_memory(b);
}

static void measure(worker_state *b, const job *j) {
    qb_text reason = {""};
    stopwatch s = {b->backend, b->kernel, &b->tensors, b->eviction, &reason};
    bool ok;
    if (j->kind == JOB_RUN) {
        ok = time_kernel(&s, &b->outcome->figures);
    } else if (j->kind == JOB_HOLD) {
        int64_t calls;
        ok = warm_up(&s, &calls);
    } else {
        ok = time_turn(&s, j->turn, &b->outcome->figures, &b->outcome->calls);
    }
    if (!ok)
        bench_backend_failed(b, QB_ERROR, &reason);
}

static void run(worker_state *b, const job *j) {
    if (!bench_create(b, j) || (j->check && !check(b, j)))
        return;
    if (j->no_reference && strstr(b->outcome->impl.text, "ref"))
        bench_end(b, STATUS_FAIL, "it fell back to a reference implementation");
    else if (j->time && get_ready_to_time(b, j))
        measure(b, j);
}

static void sweep(worker_state *b, const job *j) {
    if (!bench_create(b, j) || !bench_fill(b, 1, DATA_ORDINARY))
        return;
    bench_stage(b, "sweeping");
    qb_text reason = {""};
    outcome *o = b->outcome;
    o->status = STATUS_PASS;
    if (!sweep_block(&(sweep_kernel){&b->plan, b->backend, b->kernel, known_filter(b->known)},
                     j->first, j->count, j->stride, o->reason, &o->payload_size, &reason)) {
        o->payload_size = 0;
        bench_end(b, STATUS_FAIL, reason.text);
    }
}

size_t do_job(worker_state *b, const job *j, outcome *o) {
    memset(o, 0, offsetof(outcome, reason));
    o->status = STATUS_TIMED;
    o->unexcused = STATUS_FAIL;
    b->progress->is_timing = false;
    o->figures = NO_FIGURES;
    b->outcome = o;
    b->may_be_damaged = false;
    g_string_truncate(b->reason, 0);
    g_string_truncate(b->known_details, 0);
    if (j->kind == JOB_RUN)
        run(b, j);
    else if (j->kind == JOB_SWEEP)
        sweep(b, j);
    else if (j->kind == JOB_TURN && !b->has_kernel)
        bench_end(b, STATUS_FAIL, "the worker that held the problem is gone");
    else if (j->kind == JOB_TURN || (bench_create(b, j) && get_ready_to_time(b, j)))
        measure(b, j);
    o->known_matched = known_matched(b->known);
    o->known_hit = known_hit(b->known);
    if (!status_is_wrong(o->status))
        o->known_ordinary = known_hit_ordinary(b->known);
    o->retires |= j->kind == JOB_RUN && b->may_be_damaged;
    /* Destroyed now, so that a crash in it is laid to this problem. */
    if ((j->kind == JOB_RUN || j->kind == JOB_SWEEP) && !o->retires)
        bench_clear(b);
    if (o->payload_size > 0)
        return offsetof(outcome, reason) + o->payload_size;
    known_explain(b->known, b->reason);
    if (o->status == STATUS_KNOWN)
        g_string_append(b->reason, b->known_details->str);
    g_strlcpy(o->reason, g_strchomp(b->reason->str), sizeof o->reason);
    return offsetof(outcome, reason) + strlen(o->reason) + 1;
}
