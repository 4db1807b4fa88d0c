/* Gives the tensors of a plan their memory and their contents. */
#pragma once

#include "harness/data/buffer_cache.h"

typedef struct {
    plan *plan;
    buffer_cache *buffer_cache;
    uint64_t seed;
    buffer *buffers[QB_MAX_TENSORS]; /* what each tensor's `data` lies in */
} tensor_buffers;

/* Fills the scales and zero points, which a kernel may read when it is created. False if memory ran
 * out. */
bool fill_parameters(tensor_buffers *w);

/* Fills all other tensors, for plan->pass. False if memory ran out. */
bool fill_tensors(tensor_buffers *w, data_kind kind);

/* Puts back what the outputs held before the kernel ran, where it reads them. */
void refill_outputs(const tensor_buffers *w);

/* The byte that fills an output before the kernel runs, apart from its padding and from elements
 * that the kernel reads. */
uint8_t poison_byte(const plan *pl, const operand *output);

/* The tensor with its padding counted as elements. */
qb_tensor with_padding(const qb_tensor *t);

void set_every_element(const qb_tensor *t, void *data, uint32_t code);

/* The most memory that filling and checking can need. */
double memory_needed(const plan *pl);

/* In generate.c. The codes of part of a tensor. Each is a function of the spec, the key and its
 * index alone, so chunks can be made in any order and on any thread. */
void generate(const fill_spec *spec, qb_type type, uint64_t key, chunk part, uint32_t *codes);
