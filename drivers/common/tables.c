/* Keeps a checker's tables in the buffer cache, and reads whole inputs for it. */
#include "drivers/common/tables.h"

#include "harness/base/hash.h"
#include "harness/data/buffer_cache.h"

_Static_assert((int)CHUNK <= MAX_RUN_ELEMENTS, "the runs must hold a chunk");

static uint64_t hash_operation(const plan *pl) {
    const qb_op *op = &pl->op;
    uint64_t hash = hash_bytes(g_str_hash(op->driver), op->windows, sizeof op->windows);
    hash = hash_word(hash, op->direction >= QB_BACKWARD_DATA);
    for (const qb_parameter *p = op->parameters; p < op->parameters + op->parameter_count; p++)
        hash = hash_bytes(hash_word(hash, g_str_hash(p->name)), &p->value, sizeof p->value);
    for (const operand *o = pl->operands; o < pl->operands + op->tensor_count; o++) {
        const qb_tensor *t = &o->tensor;
        if (o->declared)
            hash = t->is_output ? hash_bytes(hash_word(hash, t->role), t->dims,
                                             (size_t)t->rank * sizeof *t->dims)
                                : hash_word(hash, o->content);
    }
    return hash;
}

double *get_tables(const plan *pl, buffer_cache *memory, int64_t count, bool *is_new) {
    buffer *b =
        buffer_cache_get(memory, hash_operation(pl), (size_t)count * sizeof(double), AT_START);
    *is_new = b && b->is_new;
    if (*is_new)
        memset(b->data, 0, b->size);
    return b ? (double *)b->data : NULL;
}

void read_elements(const operand *input, int64_t first, int64_t count, double *values) {
    for (int64_t done = 0; done < count; done += CHUNK)
        read_initial(input, &input->tensor, (chunk){first + done, (int)MIN(CHUNK, count - done)},
                     values + done);
}

double *read_group(const operand *input, const grouping *g, int64_t group) {
    double *values = g_new(double, (gsize)g->members);
    for (int64_t k = 0; k < g->members; k++)
        read_elements(input, index_of_member(g, group, k), 1, &values[k]);
    return values;
}
