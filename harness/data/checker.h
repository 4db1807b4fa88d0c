/* The part of a driver that checks a result: how to fill the inputs, and what the outputs should
 * be. */
#pragma once

#include "harness/data/fill_spec.h"
#include "harness/problem/plan.h"
#include "references/common/interval.h"

/* Elements are generated, read and judged in chunks of at most this many. */
enum { CHUNK = 512 };

/* A run of elements in row-major order. */
typedef struct {
    int64_t first;
    int count;
} chunk;

typedef struct buffer_cache buffer_cache;

struct checker {
    /* For each tensor that is filled, except scales, zero points and post-op operands. */
    fill_spec (*fill_spec)(const plan *pl, const operand *o, data_kind kind);
    /* Optional: work on whole tensors that expect() needs, after the kernel ran. False if memory
     * ran out. */
    bool (*prepare)(plan *pl, buffer_cache *memory);
    /* The acceptance intervals of part of an output. Called from several threads at once. */
    void (*expect)(const plan *pl, const operand *output, chunk part, interval *expected);
};
