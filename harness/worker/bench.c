#include "harness/worker/bench.h"

#include "harness/base/clock.h"
#include "harness/worker/layout_history.h"

void bench_stage(worker_state *b, const char *stage) {
    strncpy(b->progress->stage, stage, sizeof b->progress->stage - 1);
}

bool bench_end(worker_state *b, status s, const char *reason) {
    b->outcome->status = s;
    g_string_append_printf(b->reason, "%s\n", reason);
    return false;
}

bool bench_out_of_memory(worker_state *b) {
    b->outcome->retires = true;
    return bench_end(b, STATUS_FAIL, "qbench ran out of memory for the tensors");
}

bool bench_backend_failed(worker_state *b, qb_status answer, const qb_text *reason) {
    /* Only creation may decline: a kernel that exists must run. */
    if (answer == QB_UNSUPPORTED && !b->has_kernel)
        return bench_end(b, STATUS_UNSUPPORTED, reason->text);
    /* An error can outlast its problem: once oneDNN's assembler has met one, it builds no more. */
    b->outcome->retires = true;
    known_issue_filter filter = known_filter(b->known);
    if (b->reason->len == 0 && filter.excuses(filter.context, SYMPTOM_ERROR, NULL)) {
        b->outcome->status = STATUS_KNOWN;
        g_string_append_printf(b->known_details, "an error while %s: %s\n", b->progress->stage,
                               reason->text);
        return false;
    }
    g_string_append_printf(b->reason, "an error while %s: ", b->progress->stage);
    return bench_end(b, STATUS_FAIL, reason->text);
}

void bench_clear(worker_state *b) {
    bench_stage(b, "destroying the kernel");
    if (b->has_kernel)
        b->backend->destroy(b->kernel);
    b->has_kernel = false;
    b->eviction = NULL;
    b->progress->buffer_count = 0;
}

/* The name ends in a full stop here, so that "jit:avx." does not fit jit:avx2. */
static bool has_any(const char *name, const char *words, const char *separator) {
    if (!*words)
        return false;
    g_autofree char *ended = g_strconcat(name, ".", NULL);
    g_auto(GStrv) list = split(words, separator);
    for (char **word = list; *word; word++)
        if (**word && strcasestr(ended, *word))
            return true;
    return false;
}

static void name_implementation(worker_state *b, const char *name) {
    g_strlcpy(b->outcome->impl.text, name, sizeof b->outcome->impl.text);
    known_begin(b->known, &b->plan, name);
    b->progress->impl = b->outcome->impl;
    b->progress->known_matched = known_matched(b->known);
    excuse *crash = &b->progress->crash_excuse, *hang = &b->progress->hang_excuse;
    crash->text = known_excuse(b->known, SYMPTOM_CRASH, &crash->is_own);
    hang->text = known_excuse(b->known, SYMPTOM_HANG, &hang->is_own);
    b->progress->may_hang = known_expects(b->known, SYMPTOM_HANG);
    /* A known crash or hang that does not come may still damage the heap. */
    b->may_be_damaged |= b->progress->may_hang || known_expects(b->known, SYMPTOM_CRASH);
}

static bool create(worker_state *b, const job *j, int implementation) {
    bench_clear(b);
    bench_stage(b, "creating the kernel");
    /* The last kernel may have put its own layouts in the plan. */
    plan_make(&b->plan, &b->problem);
    b->plan.op.implementation = b->outcome->implementation = b->progress->implementation =
        implementation;
    b->outcome->is_filtered = implementation > 0;
    name_implementation(b, "");
    if (b->plan.state != PLAN_READY)
        return bench_end(b, b->plan.state == PLAN_UNSUPPORTED ? STATUS_UNSUPPORTED : STATUS_INVALID,
                         b->plan.reason.text);
    buffer_cache_next_round(b->tensors.buffer_cache);
    if (!fill_parameters(&b->tensors))
        return bench_out_of_memory(b);
    qb_text answer = {""};
    int64_t start = now_ns();
    qb_status created = b->backend->create(b->opened, &b->plan.op, &b->kernel, &answer);
    int64_t elapsed = now_ns() - start;
    b->outcome->may_be_cached |= layouts_have_twins(b->layouts, &b->plan);
    if (created == QB_EXHAUSTED)
        return bench_end(b, STATUS_UNSUPPORTED, "no implementation passes --impl and --skip-impl");
    if (created != QB_OK)
        return bench_backend_failed(b, created, &answer);
    b->has_kernel = true;
    if (j->time)
        b->outcome->figures.create_us = (double)elapsed / 1000;
    b->plan.int8_pairs_saturate = b->identity.int8_pairs_saturate ||
                                  has_any(answer.text, b->identity.saturating_impls.text, ",");
    name_implementation(b, answer.text);
    return true;
}

static bool passes(const char *name, const char *wanted, const char *skipped,
                   const char *separator) {
    return (!*wanted || has_any(name, wanted, separator)) && !has_any(name, skipped, separator);
}

bool bench_create(worker_state *b, const job *j) {
    /* A backend that ignores op->implementation would offer its one choice for ever. */
    enum { MAX_IMPLEMENTATIONS = 64 };
    bench_clear(b);
    g_autoptr(GError) error = NULL;
    b->outcome->exhausted = true;
    if (!problem_parse_next(&b->problem, &b->defaults, j->problem, &error))
        return bench_end(b, STATUS_FAIL, error->message);
    b->tensors.seed = j->seed;
    for (int i = j->implementation; i < MAX_IMPLEMENTATIONS; i++) {
        if (!create(b, j, i)) {
            b->outcome->figures = NO_FIGURES;
            return false;
        }
        const char *name = b->outcome->impl.text;
        if (passes(name, j->impl, j->skip_impl, ",") &&
            passes(name, b->problem.impl, b->problem.skip_impl, "+")) {
            b->outcome->exhausted = false;
            return true;
        }
    }
    return bench_end(b, STATUS_UNSUPPORTED, "no implementation passes --impl and --skip-impl");
}

bool bench_fill(worker_state *b, int pass, data_kind kind) {
    bench_stage(b, "filling the tensors");
    b->plan.pass = pass;
    if (!fill_tensors(&b->tensors, kind))
        return bench_out_of_memory(b);
    progress *page = b->progress;
    for (int i = 0; i < b->plan.op.tensor_count; i++) {
        if (i >= page->buffer_count)
            g_strlcpy(page->buffers[i].name, operand_name(&b->plan.operands[i]).text,
                      sizeof page->buffers[i].name);
        page->buffers[i].data = (uintptr_t)b->plan.tensors[i]->data;
        page->buffers[i].size = b->plan.tensors[i]->size;
        page->buffers[i].is_read_only = b->tensors.buffers[i]->sealed;
    }
    page->buffer_count = b->plan.op.tensor_count;
    bench_stage(b, "binding the tensors");
    qb_text reason = {""};
    qb_status answer = b->backend->bind ? b->backend->bind(b->kernel, &reason) : QB_OK;
    return answer == QB_OK || bench_backend_failed(b, answer, &reason);
}

bool bench_execute(worker_state *b) {
    bench_stage(b, "executing");
    qb_text reason = {""};
    figures *measured = &b->outcome->figures;
    int64_t start = now_ns();
    qb_status answer = b->backend->execute(b->kernel, &reason);
    if (!isnan(measured->create_us) && isnan(measured->first_call_us))
        measured->first_call_us = (double)(now_ns() - start) / 1000;
    return answer == QB_OK || bench_backend_failed(b, answer, &reason);
}
