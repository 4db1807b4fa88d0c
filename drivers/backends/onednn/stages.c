/* The steps by which lower() adds stages and their tensors to a program. */
#include "drivers/backends/onednn/descriptor.h"
#include "drivers/backends/onednn/program.h"

stage *add_stage(program *p, const char *driver) {
    g_assert(p->count < MAX_STAGES);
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
    g_assert(s->op.tensor_count < MAX_STAGE_TENSORS);
    int i = s->op.tensor_count++;
    s->tensors[i] = *t;
    s->origins[i] = origin;
    return s->tensor_list[i] = &s->tensors[i];
}

qb_tensor *add_stage_tensor(stage *s, const call *c, const qb_tensor *t, qb_role role, int index) {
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
