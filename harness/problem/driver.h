/* A driver is a constant table that says what a problem is. The harness owns the loop. */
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

typedef struct store store;

struct driver {
    const char *name;
    const char *alias;
    const char *summary;
    const field *fields; /* the first is dims, which the canonical text gives without a flag */
    /* Adds the problem's tensors, or objects to it. */
    void (*plan)(plan *pl);
    /* For each tensor that is filled, but for per-channel parameters and post-op operands. */
    recipe (*recipe)(const plan *pl, const operand *o, data_kind kind);
    /* Optional: work on whole tensors that expect() needs, after the kernel ran. False if memory
     * ran out. */
    bool (*prepare)(plan *pl, store *memory);
    /* The acceptance intervals of part of an output. Called from several threads at once. */
    void (*expect)(const plan *pl, const operand *output, chunk part, interval *expected);
};

/* Ends with NULL. */
extern const driver *const drivers[];

const driver *driver_find(const char *name, GError **error);
int driver_index(const driver *d);
