/* Creates further kernels for the worker's problem, and has their results judged. */
#include "harness/worker/instance.h"

instance *instance_new(worker_state *w) {
    instance *in = g_new0(instance, 1);
    in->worker = w;
    problem_copy(&in->problem, &w->problem);
    in->tensors = (tensor_buffers){&in->plan, buffer_cache_new(), w->tensors.seed};
    return in;
}

static void destroy_kernel(instance *in) {
    state_stage(in->worker, "destroying another kernel");
    if (in->has_kernel)
        in->worker->backend->destroy(in->kernel);
    in->has_kernel = false;
}

void instance_free(instance *in) {
    destroy_kernel(in);
    buffer_cache_free(in->tensors.buffer_cache);
    g_free(in);
}

bool instance_create(instance *in, const instance *shared, int pass) {
    worker_state *w = in->worker;
    plan *pl = &in->plan;
    destroy_kernel(in);
    state_stage(w, "creating another kernel");
    plan_make(pl, &in->problem);
    pl->op.implementation = w->plan.op.implementation;
    pl->op.shared_kernel = shared ? shared->kernel : NULL;
    if (!fill_parameters(&in->tensors))
        return state_out_of_memory(w);
    qb_text answer = {""};
    qb_status created = w->backend->create(w->opened, &pl->op, &in->kernel, &answer);
    in->has_kernel = created == QB_OK;
    if (!state_after_call(w, created == QB_ERROR ? QB_ERROR : QB_OK, &answer))
        return false;
    if (!in->has_kernel || strcmp(answer.text, w->outcome->impl.text) != 0) {
        destroy_kernel(in);
        return true;
    }
    pl->identity = w->plan.identity;
    pl->int8_pairs_saturate = w->plan.int8_pairs_saturate;
    pl->uses_winograd = w->plan.uses_winograd;
    if (!fill_tensors(&in->tensors, (filling){pass, pass ? DATA_FULL_RANGE : DATA_EXACT,
                                              .outputs = PLACED_AT_START}))
        return state_out_of_memory(w);
    return !w->backend->bind || state_after_call(w, w->backend->bind(in->kernel, &answer), &answer);
}

bool instance_judge(instance *in, const char *occasion) {
    worker_state *w = in->worker;
    if (was_judged(w, result_key(&in->tensors)))
        return true;
    if (!state_fill(w, in->tensors.filling))
        return false;
    for (int i = 0; i < w->plan.op.tensor_count; i++) {
        const qb_tensor *from = in->plan.tensors[i], *to = w->plan.tensors[i];
        if (to->is_output)
            memcpy(to->data, from->data, MIN(to->size, from->size));
    }
    return judge_result(w, occasion);
}
