#include "drivers/backends/onednn/program.h"

#include "drivers/backends/onednn/descriptor.h"

stage *add_stage(program *p, const char *driver) {
    stage *s = &p->stages[p->count++];
    s->op = (qb_op){.driver = driver, .tensors = s->tensor_list};
    return s;
}

stage *add_main_stage(program *p, const call *c) {
    stage *s = add_stage(p, NULL);
    s->op = *c->op;
    s->op.tensors = s->tensor_list;
    s->op.tensor_count = s->op.parameter_count = 0;
    return s;
}

void *allocate(program *p, size_t size) {
    const size_t line = 64;
    char *memory = g_malloc0(size + line);
    g_ptr_array_add(p->allocations, memory);
    return memory + line - (uintptr_t)memory % line;
}

qb_tensor temporary(program *p, const qb_tensor *like, qb_type type, size_t shrink) {
    qb_tensor t = *like;
    t.type = type;
    t.size /= shrink;
    t.data = allocate(p, t.size);
    return t;
}

static qb_tensor *add_tensor(stage *s, const qb_tensor *t, int origin) {
    int i = s->op.tensor_count++;
    s->tensors[i] = *t;
    s->origins[i] = origin;
    return s->tensor_list[i] = &s->tensors[i];
}

qb_tensor *hand_over(stage *s, const call *c, const qb_tensor *t, qb_role role, int index) {
    int origin = c->op->tensor_count - 1;
    while (origin >= 0 && c->op->tensors[origin] != t)
        origin--;
    qb_tensor *copy = add_tensor(s, t, origin);
    copy->role = role;
    copy->index = index;
    copy->is_output = role == QB_DST;
    if (is_open(t))
        g_strlcpy(copy->tag, "abcdefghijkl", (size_t)t->rank + 1);
    return copy;
}

float *add_scales(program *p, stage *s, qb_role of, const qb_tensor *by_channel) {
    int64_t count = by_channel ? by_channel->dims[0] : 1;
    qb_tensor t = {QB_SCALES,
                   (int)of,
                   QB_F32,
                   .rank = 1,
                   .dims = {count},
                   .mask = by_channel != NULL,
                   .data = allocate(p, (size_t)count * sizeof(float))};
    return add_tensor(s, &t, -1)->data;
}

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
        status = kernel_build((*result)->stages[i].kernel, reason);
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
