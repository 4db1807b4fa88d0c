/* Creates, binds and runs the kernels of a program, stage by stage. */
#include "drivers/backends/onednn/program.h"

static qb_status make(const library *lib, const call *c, program **result, qb_text *answer) {
    program *p = *result = g_new0(program, 1);
    p->allocations = g_ptr_array_new_with_free_func(g_free);
    lower(p, c);
    qb_status status = QB_OK;
    qb_text name = {""};
    for (stage *s = p->stages; s < p->stages + p->count && status == QB_OK; s++) {
        status = kernel_describe(lib, &s->op, REPACK_INPUTS, &s->kernel, answer);
        if (s->op.driver == c->op->driver)
            name = *answer;
    }
    if (status == QB_OK)
        *answer = name;
    return status;
}

qb_status program_try(const library *lib, const call *c, qb_text *answer) {
    program *p;
    qb_status status = make(lib, c, &p, answer);
    program_free(p);
    return status;
}

qb_status program_create(const library *lib, const call *c, program **result, qb_text *reason) {
    qb_status status = make(lib, c, result, reason);
    for (int i = 0; i < (*result)->count && status == QB_OK; i++)
        status = kernel_build((*result)->stages[i].kernel, NULL, reason);
    if (status != QB_OK)
        g_clear_pointer(result, program_free);
    return status;
}

qb_status program_bind(program *p, const call *c, qb_text *reason) {
    qb_status status = QB_OK;
    if (p->prepare)
        p->prepare(p, c);
    for (stage *s = p->stages; s < p->stages + p->count && status == QB_OK; s++) {
        for (int i = 0; i < s->op.tensor_count; i++)
            if (s->origins[i] >= 0)
                s->tensors[i].data = c->op->tensors[s->origins[i]]->data;
        status = kernel_bind(s->kernel, reason);
        if (status == QB_OK && s->is_setup)
            status = kernel_execute(s->kernel, reason);
    }
    return status;
}

qb_status program_execute(const program *p, qb_text *reason) {
    qb_status status = QB_OK;
    for (int i = 0; i < p->count && status == QB_OK; i++)
        if (!p->stages[i].is_setup)
            status = kernel_execute(p->stages[i].kernel, reason);
    return status;
}

void program_free(program *p) {
    for (int i = 0; i < p->count; i++)
        if (p->stages[i].kernel)
            kernel_destroy(p->stages[i].kernel);
    g_ptr_array_unref(p->allocations);
    g_free(p);
}
