/* The steps that all jobs share: create the kernel, fill and bind the tensors, execute. */
#include "harness/worker/worker.h"

#include "harness/base/clock.h"

#define NO_IMPLEMENTATION "no implementation passes --impl and --skip-impl"

void state_stage(worker_state *w, const char *stage) {
    strncpy(w->activity->stage, stage, sizeof w->activity->stage - 1);
}

bool state_end(worker_state *w, status s, const char *reason) {
    w->outcome->status = s;
    g_string_append_printf(w->reason, "%s\n", reason);
    return false;
}

bool state_out_of_memory(worker_state *w) {
    w->outcome->needs_restart = true;
    return state_end(w, STATUS_FAIL, "qbench ran out of memory for the tensors");
}

bool state_backend_failed(worker_state *w, qb_status answer, const qb_text *reason) {
    /* Only create() may answer "unsupported". Once a kernel exists, it must run. */
    if (answer == QB_UNSUPPORTED && !w->has_kernel)
        return state_end(w, STATUS_UNSUPPORTED, reason->text);
    /* An error can affect later problems: after oneDNN's JIT assembler has failed once, it
     * generates no more code in that process. */
    w->outcome->needs_restart = true;
    known_issue_filter filter = known_filter(w->known);
    if (w->reason->len == 0 && filter.excuses(filter.context, SYMPTOM_ERROR, NULL)) {
        w->outcome->status = STATUS_KNOWN;
        g_string_append_printf(w->known_details, "an error while %s: %s\n", w->activity->stage,
                               reason->text);
        return false;
    }
    g_string_append_printf(w->reason, "an error while %s: ", w->activity->stage);
    return state_end(w, STATUS_FAIL, reason->text);
}

bool state_after_call(worker_state *w, qb_status answer, const qb_text *reason) {
    const char *changed = caller_state_restore(w->caller);
    if (changed)
        report_fault(SYMPTOM_STATE, known_filter(w->known), &w->found, "%s left %s changed",
                     w->activity->stage, changed);
    return answer == QB_OK ? !w->found.faults : state_backend_failed(w, answer, reason);
}

/* The same threads make the data and compute the reference, so a change to them may have spoiled
 * both. It is therefore reported first, and the worker is replaced. */
bool state_check_pool(worker_state *w) {
    const char *changed = caller_state_restore_pool(w->caller);
    if (!changed)
        return true;
    g_autofree char *later = g_strdup(w->reason->str);
    g_string_truncate(w->reason, 0);
    report_fault(SYMPTOM_STATE, known_filter(w->known), &w->found,
                 "a call left %s changed on a thread of OpenMP", changed);
    g_string_append(w->reason, later);
    w->outcome->needs_restart = true;
    return !w->found.faults;
}

void state_clear(worker_state *w) {
    state_stage(w, "destroying the kernel");
    if (w->has_kernel)
        w->backend->destroy(w->kernel);
    w->judged_count = 0;
    w->has_kernel = false;
    w->eviction = NULL;
    w->activity->buffer_count = 0;
}

/* A full stop is appended to the name, so that a filter can ask for an exact ending: "jit:avx."
 * matches jit:avx but not jit:avx2. */
static bool contains_any_word(const char *name, const char *words, const char *separator) {
    if (!*words)
        return false;
    g_autofree char *ended = g_strconcat(name, ".", NULL);
    g_auto(GStrv) list = split(words, separator);
    for (char **word = list; *word; word++)
        if (**word && strcasestr(ended, *word))
            return true;
    return false;
}

/* Records the implementation's name, and the known issues that would explain a crash or a hang in
 * it. The name is "" while the kernel is being created. */
static void name_implementation(worker_state *w, const char *name) {
    g_strlcpy(w->outcome->impl.text, name, sizeof w->outcome->impl.text);
    known_begin(w->known, &w->plan, name);
    w->activity->impl = w->outcome->impl;
    w->activity->reference_flops = uses_reference_implementation(w) ? w->plan.flops : 0;
    w->activity->known_matched = known_matched(w->known);
    excuse *crash = w->activity->crash_excuses, *hang = &w->activity->hang_excuse;
    for (crash_cause cause = 0; cause < CAUSE_COUNT; cause++)
        crash[cause].text = known_crash_excuse(w->known, cause, &crash[cause].is_own);
    hang->text = known_hang_excuse(w->known, &hang->is_own);
    w->activity->may_hang = known_expects(w->known, SYMPTOM_HANG);
    /* A defect that usually crashes or hangs may corrupt the heap even when the job survives. */
    w->may_be_damaged |= w->activity->may_hang || known_expects(w->known, SYMPTOM_CRASH);
}

static bool create(worker_state *w, const job *j, int implementation) {
    state_clear(w);
    state_stage(w, "creating the kernel");
    /* The plan is made afresh, since the previous kernel may have written its own layouts into
     * it. */
    plan_make(&w->plan, &w->problem);
    w->plan.op.implementation = w->outcome->implementation = w->activity->implementation =
        implementation;
    w->outcome->is_filtered = implementation > 0;
    name_implementation(w, "");
    if (w->plan.state != PLAN_READY)
        return state_end(w, w->plan.state == PLAN_UNSUPPORTED ? STATUS_UNSUPPORTED : STATUS_INVALID,
                         w->plan.reason.text);
    buffer_cache_release(w->tensors.buffer_cache);
    if (!fill_parameters(&w->tensors))
        return state_out_of_memory(w);
    qb_text answer = {""};
    int64_t start = now_ns();
    qb_status created = w->backend->create(w->opened, &w->plan.op, &w->kernel, &answer);
    int64_t elapsed = now_ns() - start;
    w->outcome->may_be_cached |= may_share_cached_kernel(w->layouts, &w->plan);
    if (created == QB_EXHAUSTED)
        return state_after_call(w, QB_UNSUPPORTED, &(qb_text){NO_IMPLEMENTATION});
    if (created != QB_OK)
        return state_after_call(w, created, &answer);
    w->has_kernel = true;
    if (j->time)
        w->outcome->figures.create_us = (double)elapsed / 1000;
    w->plan.identity = &w->identity;
    w->plan.int8_pairs_saturate =
        w->identity.int8_pairs_saturate ||
        contains_any_word(answer.text, w->identity.saturating_impls.text, ",");
    w->plan.uses_winograd = strstr(answer.text, "wino");
    name_implementation(w, answer.text);
    return state_after_call(w, QB_OK, NULL);
}

static bool passes_impl_filter(const char *name, const char *wanted, const char *skipped,
                               const char *separator) {
    return (!*wanted || contains_any_word(name, wanted, separator)) &&
           !contains_any_word(name, skipped, separator);
}

static bool choose_threads(worker_state *w) {
    int threads = w->problem.threads ? (int)w->problem.threads : w->threads;
    if (threads != w->threads && !w->identity.follows_openmp) {
        w->outcome->is_filtered = true;
        return state_end(w, STATUS_UNSUPPORTED, "the backend cannot change its number of threads");
    }
    w->caller.threads = threads;
    caller_state_write(w->caller);
    return true;
}

bool state_create(worker_state *w, const job *j) {
    /* The limit stops the loop for a backend that ignores op->implementation. */
    enum { MAX_IMPLEMENTATIONS = 64 };
    state_clear(w);
    g_autoptr(GError) error = NULL;
    w->outcome->exhausted = true;
    if (!problem_parse_next(&w->problem, &w->defaults, j->problem, &error))
        return state_end(w, STATUS_FAIL, error->message);
    w->tensors.seed = j->seed;
    if (!choose_threads(w))
        return false;
    for (int i = j->implementation; i < MAX_IMPLEMENTATIONS; i++) {
        if (!create(w, j, i)) {
            w->outcome->figures = NO_FIGURES;
            return false;
        }
        const char *name = w->outcome->impl.text;
        if (passes_impl_filter(name, j->impl, j->skip_impl, ",") &&
            passes_impl_filter(name, w->problem.impl, w->problem.skip_impl, "+")) {
            w->outcome->exhausted = false;
            return true;
        }
    }
    return state_end(w, STATUS_UNSUPPORTED, NO_IMPLEMENTATION);
}

bool state_fill(worker_state *w, filling how) {
    state_stage(w, "filling the tensors");
    if (!fill_tensors(&w->tensors, how))
        return state_out_of_memory(w);
    activity *page = w->activity;
    for (int i = 0; i < w->plan.op.tensor_count; i++) {
        if (i >= page->buffer_count)
            g_strlcpy(page->buffers[i].name, operand_name(&w->plan.operands[i]).text,
                      sizeof page->buffers[i].name);
        page->buffers[i].data = (uintptr_t)w->plan.tensors[i]->data;
        page->buffers[i].size = w->plan.tensors[i]->size;
        page->buffers[i].is_read_only = w->tensors.buffers[i]->is_read_only;
    }
    page->buffer_count = w->plan.op.tensor_count;
    state_stage(w, "binding the tensors");
    qb_text reason = {""};
    qb_status answer = w->backend->bind ? w->backend->bind(w->kernel, &reason) : QB_OK;
    return state_after_call(w, answer, &reason);
}

bool state_execute(worker_state *w) {
    state_stage(w, "executing");
    qb_text reason = {""};
    figures *measured = &w->outcome->figures;
    int64_t start = now_ns();
    qb_status answer = w->backend->execute(w->kernel, &reason);
    if (!isnan(measured->create_us) && isnan(measured->first_call_us))
        measured->first_call_us = (double)(now_ns() - start) / 1000;
    return state_after_call(w, answer, &reason);
}
