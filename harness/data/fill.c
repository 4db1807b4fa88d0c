/* Fills inputs with data and outputs with poison, in guarded buffers from the cache. */
#include "harness/data/fill.h"

#include "harness/base/hash.h"
#include "harness/data/elements.h"
#include "harness/problem/layout.h"
#include "references/common/types.h"

/* Poison is the byte that fills whatever a kernel must not read, or has yet to write. 0xff is a NaN
 * in the float types, so it spreads to whatever reads it. The second pattern differs in every type,
 * so an element that is never written cannot be right in both passes. Each has equal nibbles, for
 * the 4-bit types. */
enum { INPUT_POISON = 0xff, OTHER_POISON = 0x55 };

uint8_t poison_byte(const plan *pl, const operand *output) {
    return pl->pass % 2 || output->initial_type || output->overwrites ? INPUT_POISON : OTHER_POISON;
}

/* One pass faults on any access past the end, the other on any before the start. */
static guard_side guard_side_for(data_kind kind) { return kind == DATA_EXACT ? AT_END : AT_START; }

qb_tensor with_padding(const qb_tensor *t) {
    qb_tensor padded = *t;
    for (int d = 0; d < t->rank; d++)
        padded.dims[d] = padded_dim(t, d);
    return padded;
}

void set_every_element(const qb_tensor *t, void *data, uint32_t code) {
    uint32_t codes[CHUNK];
    for (int i = 0; i < CHUNK; i++)
        codes[i] = code;
    int64_t elements = qb_element_count(t), chunks = chunk_count(elements);
#pragma omp parallel for if (chunks >= PARALLEL_CHUNKS)
    for (int64_t n = 0; n < chunks; n++)
        write_codes(t, data, nth_chunk(elements, n), codes);
}

static void parallel_copy(uint8_t *to, const uint8_t *from, uint8_t otherwise, size_t size) {
    const size_t piece = 1 << 17;
#pragma omp parallel for if (size > 4 * piece)
    for (size_t at = 0; at < size; at += piece)
        if (from)
            memcpy(to + at, from + at, MIN(piece, size - at));
        else
            memset(to + at, otherwise, MIN(piece, size - at));
}

/* Poison everywhere, but zeros in the padding. */
static void clear(const qb_tensor *t, uint8_t *data, uint8_t poison) {
    parallel_copy(data, NULL, poison, t->size);
    if (padded_element_count(t) == qb_element_count(t))
        return;
    qb_tensor padded = with_padding(t);
    set_every_element(&padded, data, 0);
}

static bool is_dense(const qb_tensor *t) {
    return (size_t)qb_element_count(t) * (size_t)types[t->type].bits == t->size * 8;
}

static uint64_t hash_layout(uint64_t hash, const qb_tensor *t) {
    const qb_layout *layout = &t->layout;
    hash = hash_bytes(hash_word(hash, (uint64_t)layout->offset), layout->strides,
                      (size_t)t->rank * sizeof *layout->strides);
    for (int j = 0; j < layout->block_count; j++)
        hash = hash_word(hash,
                         (uint64_t)(layout->block_sizes[j] * QB_MAX_RANK + layout->block_dims[j]));
    return hash;
}

static bool fill_input(tensor_buffers *w, int i, const fill_spec *spec, int pass, guard_side side) {
    operand *o = &w->plan->operands[i];
    const qb_tensor *t = &o->tensor;
    const int64_t identity[] = {(int64_t)w->seed, t->role, t->index, o->initial_type, pass};
    o->content =
        hash_bytes(hash_bytes(hash_bytes(0, identity, sizeof identity), spec, sizeof *spec),
                   t->dims, (size_t)t->rank * sizeof *t->dims);
    buffer *b = w->buffers[i] =
        buffer_cache_get(w->buffer_cache, hash_layout(o->content, t), t->size, side);
    if (!b)
        return false;
    o->initial = o->tensor.data = b->data;
    if (!b->is_new)
        return true;
    buffer_poison_slack(b, INPUT_POISON);
    if (!is_dense(t))
        clear(t, b->data, INPUT_POISON);
    int64_t elements = qb_element_count(t), chunks = chunk_count(elements);
#pragma omp parallel for if (chunks >= PARALLEL_CHUNKS)
    for (int64_t n = 0; n < chunks; n++) {
        uint32_t codes[CHUNK];
        generate(spec, o->initial_type, o->content, nth_chunk(elements, n), codes);
        write_codes(t, b->data, nth_chunk(elements, n), codes);
    }
    buffer_make_read_only(b);
    return true;
}

static bool is_parameter(const qb_tensor *t) {
    return t->role == QB_SCALES || t->role == QB_ZERO_POINTS;
}

static fill_spec parameter_fill_spec(const plan *pl, const qb_tensor *t) {
    const problem *p = pl->problem;
    const quantizer *q = &(t->role == QB_SCALES ? &p->scales : &p->zero_points)->of[t->index];
    if (q->mask == 0)
        return (fill_spec){FILL_LISTED, 1, .edge_values = {q->value}};
    if (t->role == QB_ZERO_POINTS)
        return fill_grid(t->type, 1, -60, 60);
    return (fill_spec){FILL_SCALES, .typical = scale_size(p, (qb_role)t->index)};
}

bool fill_parameters(tensor_buffers *w) {
    for (int i = 0; i < w->plan->op.tensor_count; i++) {
        const qb_tensor *t = w->plan->tensors[i];
        if (!is_parameter(t))
            continue;
        fill_spec spec = parameter_fill_spec(w->plan, t);
        if (!fill_input(w, i, &spec, 0, AT_END))
            return false;
    }
    return true;
}

static bool give_output_memory(tensor_buffers *w, int i, guard_side side) {
    operand *o = &w->plan->operands[i];
    qb_tensor *t = &o->tensor;
    const int identity[] = {(int)t->role, t->index};
    buffer *b = w->buffers[i] =
        buffer_cache_get(w->buffer_cache, hash_bytes(0, identity, sizeof identity), t->size, side);
    if (!b)
        return false;
    uint8_t poison = poison_byte(w->plan, o);
    t->data = b->data;
    buffer_poison_slack(b, poison);
    if (o->overwrites) {
        ptrdiff_t input = o->overwrites - w->plan->operands;
        w->plan->tensors[input]->data = b->data;
        w->buffers[input] = b;
    } else if (!o->initial_type) {
        clear(t, b->data, poison);
        if (padded_element_count(t) != qb_element_count(t))
            set_every_element(t, b->data, poison * 0x01010101U);
    }
    return true;
}

void refill_outputs(const tensor_buffers *w) {
    for (int i = 0; i < w->plan->op.tensor_count; i++) {
        const operand *o = &w->plan->operands[i], *source = o->overwrites ? o->overwrites : o;
        if (o->tensor.is_output && source->initial_type)
            parallel_copy(o->tensor.data, source->initial, 0, o->tensor.size);
    }
}

bool fill_tensors(tensor_buffers *w, data_kind kind) {
    plan *pl = w->plan;
    /* The last pass's tensors may go, but the kernel still points at the parameters. */
    buffer_cache_release(w->buffer_cache);
    for (int i = 0; i < pl->op.tensor_count; i++)
        if (is_parameter(pl->tensors[i]))
            buffer_cache_keep(w->buffer_cache, w->buffers[i]);
    for (int i = 0; i < pl->op.tensor_count; i++) {
        const operand *o = &pl->operands[i];
        if (o->initial_type && !is_parameter(&o->tensor)) {
            fill_spec spec = o->tensor.role == QB_OPERAND ? fill_default(o->initial_type, kind, 4)
                                                          : pl->checker->fill_spec(pl, o, kind);
            if (!fill_input(w, i, &spec, pl->pass, guard_side_for(kind)))
                return false;
        }
        if (o->tensor.is_output && !give_output_memory(w, i, guard_side_for(kind)))
            return false;
    }
    refill_outputs(w);
    return true;
}

double memory_needed(const plan *pl) {
    double bytes = pl->checker->extra_memory ? pl->checker->extra_memory(pl) : 0;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        bytes += (double)o->tensor.size * (o->tensor.is_output + (o->initial_type != QB_NO_TYPE));
    return bytes;
}
