/* Fills inputs with data and outputs with poison, in guarded buffers from the cache. */
#include "harness/data/fill.h"

#include "harness/base/hash.h"
#include "harness/data/elements.h"
#include "harness/problem/layout.h"
#include "references/common/types.h"

#include <xxhash.h>

/* Poison is the byte that fills whatever a kernel must not read, or has yet to write. 0xff is a NaN
 * in the float types, so it spreads to whatever reads it. The second pattern differs in every type,
 * so an element that is never written cannot be right in both passes. Each has equal nibbles, for
 * the 4-bit types. */
enum { INPUT_POISON = 0xff, OTHER_POISON = 0x55 };

uint8_t poison_byte(const plan *pl, const operand *o) {
    return pl->pass % 2 || o->initial_type || o->overwrites ? INPUT_POISON : OTHER_POISON;
}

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

/* Poison everywhere, but zeros in the padding, which a kernel may rely on in what it reads. */
static void clear_input(const qb_tensor *t, uint8_t *data) {
    parallel_copy(data, NULL, INPUT_POISON, t->size);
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

/* Makes the operand's `initial` data, unless the cache has it. NULL if memory ran out. */
static buffer *make_initial(const tensor_buffers *w, operand *o, const fill_spec *spec, int pass,
                            guard_side side) {
    const qb_tensor *t = &o->tensor;
    const int64_t identity[] = {(int64_t)w->seed, t->role, t->index, o->initial_type, pass};
    /* The special values replace a few elements, and leave the others as they would be. */
    uint64_t key = hash_bytes(0, identity, sizeof identity);
    key = hash_bytes(key, spec, offsetof(fill_spec, specials));
    if (spec->formula)
        key = hash_bytes(key, spec->formula->name, strlen(spec->formula->name));
    key = hash_bytes(key, t->dims, (size_t)t->rank * sizeof *t->dims);
    o->content = hash_bytes(key, &spec->specials, sizeof spec->specials);
    o->specials = spec->specials;
    buffer *b = buffer_cache_get(w->buffer_cache, hash_layout(o->content, t), t->size, side);
    o->initial = b ? b->data : NULL;
    if (!b || !b->is_new || shared_data_map(w->shared, b))
        return b;
    buffer_poison_slack(b, INPUT_POISON);
    if (!is_dense(t))
        clear_input(t, b->data);
    generate_tensor(spec, o->initial_type, key, t, b->data);
    shared_data_store(w->shared, b);
    return b;
}

/* The 12 staggered offsets are the multiples of 4 below 64 that misalign even a vector of 16 bytes.
 * The tensors of a plan take them in turn, beginning at one that varies from problem to problem. */
static int offset_for(const plan *pl, int i, placement where) {
    if (where != PLACED_STAGGERED)
        return where == PLACED_AT_END ? OFFSET_AT_END : 0;
    int turn = (int)((hash_word(0, pl->tensors[0]->size) % 12 + 5 * (uint64_t)i) % 12);
    return 16 * (turn / 3) + 4 * (1 + turn % 3);
}

static bool give_writable_memory(tensor_buffers *w, int i, placement where) {
    qb_tensor *t = w->plan->tensors[i];
    const int identity[] = {(int)t->role, t->index};
    buffer *b = w->buffers[i] =
        buffer_cache_scratch(w->buffer_cache, hash_bytes(0, identity, sizeof identity), t->size,
                             offset_for(w->plan, i, where));
    if (!b)
        return false;
    t->data = b->data;
    buffer_poison_slack(b, poison_byte(w->plan, &w->plan->operands[i]));
    return true;
}

static bool fill_input(tensor_buffers *w, int i, const fill_spec *spec, filling how) {
    operand *o = &w->plan->operands[i];
    /* The side follows from the data alone, so that one cached buffer serves every placement. */
    buffer *b = make_initial(w, o, spec, how.pass, how.kind == DATA_EXACT ? AT_END : AT_START);
    if (!b || o->tensor.is_output || is_overwritten(w->plan, o))
        return b;
    if (!how.copies_inputs) {
        buffer_make_read_only(w->buffers[i] = b);
        o->tensor.data = b->data;
        return true;
    }
    if (!give_writable_memory(w, i, how.inputs))
        return false;
    parallel_copy(o->tensor.data, o->initial, 0, o->tensor.size);
    return true;
}

static bool is_parameter(const qb_tensor *t) {
    return t->role == QB_SCALES || t->role == QB_ZERO_POINTS;
}

static bool fill_parameter(tensor_buffers *w, int i, filling how) {
    const plan *pl = w->plan;
    const qb_tensor *t = pl->tensors[i];
    const problem *p = pl->problem;
    bool is_scales = t->role == QB_SCALES;
    qb_role of = (qb_role)t->index;
    fill_spec spec;
    if ((is_scales ? &p->scales : &p->zero_points)->of[of].mask == 0)
        spec = (fill_spec){
            FILL_LISTED, 1,
            .edge_values = {is_scales ? common_scale(pl, of) : common_zero_point(pl, of)}};
    else if (is_scales)
        spec = (fill_spec){
            pl->operands[i].has_exact_scales && !pl->has_new_quantizers ? FILL_POWERS : FILL_SCALES,
            .typical = scale_size(pl, of)};
    else
        spec = fill_grid(t->type, 1, -ZERO_POINT_SIZE, ZERO_POINT_SIZE);
    how.pass = pl->has_new_quantizers;
    how.kind = DATA_EXACT;
    return fill_input(w, i, &spec, how);
}

bool fill_parameters(tensor_buffers *w) {
    for (int i = 0; i < w->plan->op.tensor_count; i++) {
        w->buffers[i] = NULL;
        if (is_parameter(w->plan->tensors[i]) && !fill_parameter(w, i, (filling){0}))
            return false;
    }
    return true;
}

static bool give_output_memory(tensor_buffers *w, int i) {
    const operand *o = &w->plan->operands[i];
    if (!give_writable_memory(w, i, w->filling.outputs))
        return false;
    if (o->overwrites) {
        ptrdiff_t input = o->overwrites - w->plan->operands;
        w->plan->tensors[input]->data = o->tensor.data;
        w->buffers[input] = w->buffers[i];
    }
    return true;
}

/* What an output holds before the kernel runs, or NULL for poison. */
static const void *initial_contents(const operand *output) {
    return output->overwrites ? output->overwrites->initial : output->initial;
}

void reset_outputs(const tensor_buffers *w) {
    const plan *pl = w->plan;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        if (o->tensor.is_output)
            parallel_copy(o->tensor.data, initial_contents(o), poison_byte(pl, o), o->tensor.size);
}

void refill_outputs(const tensor_buffers *w) {
    const plan *pl = w->plan;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        if (o->tensor.is_output && initial_contents(o))
            parallel_copy(o->tensor.data, initial_contents(o), 0, o->tensor.size);
}

uint64_t hash_outputs(const plan *pl) {
    uint64_t hash = 0;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        if (o->tensor.is_output)
            hash = hash_word(hash, XXH3_64bits(o->tensor.data, o->tensor.size));
    return hash;
}

/* The last pass's data may go. The kernel may still point at the parameters, and writable memory is
 * to be written again. */
static void release_last_pass(const tensor_buffers *w) {
    buffer_cache_release(w->buffer_cache);
    for (int i = 0; i < w->plan->op.tensor_count; i++)
        if (w->buffers[i] && (is_parameter(w->plan->tensors[i]) || !w->buffers[i]->is_read_only))
            buffer_cache_keep(w->buffer_cache, w->buffers[i]);
}

bool fill_tensors(tensor_buffers *w, filling how) {
    plan *pl = w->plan;
    bool refills_parameters = pl->identity && pl->identity->takes_new_quantizers;
    w->filling = how;
    pl->pass = how.pass;
    pl->has_exact_data = how.kind == DATA_EXACT;
    pl->has_new_quantizers = refills_parameters && how.kind == DATA_FULL_RANGE;
    release_last_pass(w);
    for (int i = 0; i < pl->op.tensor_count; i++) {
        const operand *o = &pl->operands[i];
        if (is_parameter(&o->tensor)) {
            if (refills_parameters && !fill_parameter(w, i, how))
                return false;
        } else if (o->initial_type) {
            fill_spec spec =
                o->tensor.role == QB_OPERAND     ? fill_default(o->initial_type, how.kind, 4)
                : o->tensor.role == QB_CONDITION ? fill_condition(how.kind)
                                                 : pl->checker->fill_spec(pl, o, how.kind);
            if (!fill_input(w, i, &spec, how))
                return false;
        }
        if (o->tensor.is_output && !give_output_memory(w, i))
            return false;
    }
    reset_outputs(w);
    return true;
}

double memory_needed(const plan *pl) {
    /* Every tensor has writable memory, and initial data is kept besides. */
    double bytes = 0;
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        bytes += (double)o->tensor.size * (o->initial_type ? 2 : 1);
    /* A stress test has three more sets of tensors. */
    return bytes * (pl->problem->stress ? 4 : 1) +
           (pl->checker->extra_memory ? pl->checker->extra_memory(pl) : 0);
}
