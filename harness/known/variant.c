/* Copies a plan, and runs its checker on the copy. */
#include "harness/known/variant.h"

#include "harness/base/hash.h"
#include "harness/data/elements.h"
#include "harness/problem/layout.h"

void variant_begin(variant *v, const plan *pl) {
    plan *copy = &v->plan;
    /* This runs for each wrong element, so only the operands in use are copied. */
    memcpy(copy, pl, offsetof(plan, prepared));
    memcpy(copy->operands, pl->operands, (size_t)pl->op.tensor_count * sizeof *pl->operands);
    memcpy(copy->scales, pl->scales, sizeof pl->scales);
    memcpy(copy->parameters, pl->parameters, sizeof pl->parameters);
    copy->op.tensors = copy->tensors;
    copy->op.post_ops = copy->post_ops;
    for (int i = 0; i < pl->op.tensor_count; i++)
        copy->tensors[i] = &copy->operands[i].tensor;
    for (int i = 0; i < pl->op.post_op_count; i++) {
        v->post_ops[i] = *pl->post_ops[i];
        copy->post_ops[i] = &v->post_ops[i];
    }
}

static bool stays_in_buffer(const qb_tensor *t) {
    int64_t last = t->layout.offset;
    for (int d = 0; d < t->rank; d++)
        last += layout_step(&t->layout, d, MAX(padded_dim(t, d) - 1, 0));
    return qb_element_count(t) == 0 || bytes_for(t->type, last + 1) <= t->size;
}

/* An entry asks about one element after the other, and the work on whole tensors must not be
 * repeated for each. That work reads no operand of a post-op. */
static bool prepare(variant *v) {
    plan *pl = &v->plan;
    uint64_t inputs = (uint64_t)pl->pass;
    for (operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++) {
        const qb_tensor *t = &o->tensor;
        if (t->role == QB_OPERAND || t->role == QB_CONDITION)
            continue;
        /* The same memory has other values in another layout. */
        o->content = hash_word(hash_word(o->content, (uint64_t)t->layout.offset),
                               (uint64_t)t->layout.block_count);
        o->content = hash_bytes(o->content, t->layout.strides, (size_t)t->rank * sizeof(int64_t));
        inputs = hash_word(inputs, o->content);
    }
    if (!pl->checker->prepare || (v->memory && inputs == v->prepared_for))
        return true;
    v->memory = v->memory ? v->memory : buffer_cache_new();
    buffer_cache_release(v->memory);
    v->prepared_for = inputs;
    if (!pl->checker->prepare(pl, v->memory))
        g_clear_pointer(&v->memory, buffer_cache_free);
    return v->memory;
}

bool variant_expect(variant *v, const operand *output, chunk part, interval *expected) {
    const plan *pl = &v->plan;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        if (!stays_in_buffer(&o->tensor))
            return false;
    if (!prepare(v))
        return false;
    pl->checker->expect(pl, output, part, expected);
    return true;
}

/* Of the dims with more than one block, the one with the largest stride up to `most`; or -1. */
static int outermost_dim(const qb_tensor *t, int64_t most) {
    const int64_t *strides = t->layout.strides;
    int found = -1;
    for (int d = 0; d < t->rank; d++)
        if (t->dims[d] > layout_block(&t->layout, d) && strides[d] > 0 && strides[d] <= most &&
            (found < 0 || strides[d] > strides[found]))
            found = d;
    return found;
}

int64_t index_at(const qb_tensor *t, int64_t place) {
    const qb_layout *l = &t->layout;
    int64_t at[QB_MAX_RANK] = {0}, rest = place - l->offset, tile = 1, index = 0;
    for (int d; (d = outermost_dim(t, rest)) >= 0; rest %= l->strides[d])
        at[d] = rest / l->strides[d];
    for (int j = 0; j < l->block_count; j++)
        tile *= l->block_sizes[j];
    if (rest < 0 || rest >= tile)
        return IN_A_GAP;
    for (int j = 0; j < l->block_count; j++) {
        tile /= l->block_sizes[j];
        at[l->block_dims[j]] = at[l->block_dims[j]] * l->block_sizes[j] + rest / tile;
        rest %= tile;
    }
    bool is_padding = false;
    for (int d = 0; d < t->rank; d++) {
        if (at[d] >= padded_dim(t, d))
            return IN_A_GAP;
        is_padding |= at[d] >= t->dims[d];
        index = index * t->dims[d] + at[d];
    }
    return is_padding ? IN_PADDING : index;
}

int64_t place_of(const qb_tensor *t, int64_t index) {
    int64_t at[QB_MAX_RANK], place = t->layout.offset;
    coordinates_of(t, index, at);
    for (int d = 0; d < t->rank; d++)
        place += layout_step(&t->layout, d, at[d]);
    return place;
}

void variant_free(variant *v) {
    g_clear_pointer(&v->memory, buffer_cache_free);
    g_free(v);
}
