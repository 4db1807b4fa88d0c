/* Gives the tensors of a plan their memory and their contents. */
#pragma once

#include "harness/data/shared_data.h"

/* Where tensors lie in their pages. An access beyond an end that touches a guard page faults. */
typedef enum {
    PLACED_AT_END,   /* each is then only as aligned as its size is */
    PLACED_AT_START, /* and so aligned to a page */
    PLACED_STAGGERED /* each at another distance from a multiple of 64 bytes, and off one of 16 */
} placement;

/* The data and the memory of one execution. */
typedef struct {
    int pass;
    data_kind kind;
    placement inputs, outputs;
    /* The inputs are copied into writable memory, which stays the same for as long as their
     * placement does. Otherwise each set of data has read-only memory of its own, and `inputs` is
     * ignored: exact data is placed at the end, and other data at the start. */
    bool copies_inputs;
} filling;

typedef struct {
    plan *plan;
    buffer_cache *buffer_cache;
    uint64_t seed;
    filling filling;                 /* the latest */
    buffer *buffers[QB_MAX_TENSORS]; /* what each tensor's `data` lies in */
    const shared_data *shared;       /* or NULL */
} tensor_buffers;

/* Begins a plan: fills its scales and zero points, which a kernel may read when it is created.
 * False if memory ran out. */
bool fill_parameters(tensor_buffers *w);

/* Fills the other tensors, and the parameters again if the backend reads them at run time. False if
 * memory ran out. */
bool fill_tensors(tensor_buffers *w, filling how);

/* Puts back what the outputs held before the kernel ran. */
void reset_outputs(const tensor_buffers *w);

/* The same, but only for the outputs that the kernel reads. */
void refill_outputs(const tensor_buffers *w);

/* A hash of all the bytes of the outputs. */
uint64_t hash_outputs(const plan *pl);

/* The byte that fills an output before the kernel runs, its padding too. In a tensor that the
 * kernel reads, it fills only the gaps and the slack. */
uint8_t poison_byte(const plan *pl, const operand *o);

/* The tensor with its padding counted as elements. */
qb_tensor with_padding(const qb_tensor *t);

void set_every_element(const qb_tensor *t, void *data, uint32_t code);

/* The most memory that filling and checking can need. */
double memory_needed(const plan *pl);

/* In generate.c. The codes of part of a tensor. Each is a function of the spec, the key and its
 * index alone, so chunks can be made in any order and on any thread. The part must lie within one
 * of nth_chunk(), and hold all or none of the first 2 * MAX_EDGE_VALUES elements. */
void generate(const fill_spec *spec, qb_type type, uint64_t key, chunk part, uint32_t *codes);

/* In generate_tensor.c. Writes those codes for every element of a tensor. */
void generate_tensor(const fill_spec *spec, qb_type type, uint64_t key, const qb_tensor *t,
                     void *data);
