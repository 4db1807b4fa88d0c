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

/* For data with a structure of the driver's own, such as rows that differ in their means. */
struct fill_formula {
    const char *name; /* sets its data apart from that of other formulas */
    /* Turns random values in [0, 1) into data. It may depend only on its arguments, so that the
     * data can be cached. `key` seeds any further random numbers. */
    void (*compute)(const fill_spec *spec, uint64_t key, chunk part, double *values);
};

/* A large output is judged in slabs of at most this many elements, one after the other, so that a
 * checker never needs memory for all of it. */
enum { SLAB = 1 << 21 };

typedef struct {
    int64_t first, count;
} slab;

typedef struct buffer_cache buffer_cache;

/* For each pass, the harness calls fill_spec() for each input, runs the kernel, calls prepare(),
 * and then calls expect() on each chunk of each output. */
struct checker {
    /* How to fill an input. The harness itself fills scales, zero points and post-op operands. */
    fill_spec (*fill_spec)(const plan *pl, const operand *o, data_kind kind);

    /* Optional: work on whole tensors that expect() needs, after the kernel ran. False if memory
     * ran out. */
    bool (*prepare)(plan *pl, buffer_cache *memory);

    /* Optional: called before expect() is asked for the chunks of each slab. */
    void (*prepare_slab)(plan *pl, const operand *output, slab next);

    /* The acceptance intervals of part of an output, before the conversion to the output's type,
     * which the harness applies. Called from several threads at once. */
    void (*expect)(const plan *pl, const operand *output, chunk part, interval *expected);

    /* The value of one output element by the plain loop in references/, again before the
     * conversion. It may be slow, and must not rely on any fast path. The harness calls it before
     * it reports an element as wrong. NULL if expect() is itself a plain loop. */
    double (*reference)(const plan *pl, const operand *output, int64_t index);

    /* Optional: the most bytes that a check needs besides the tensors, such as what prepare()
     * takes. Called before any tensor has data. */
    double (*extra_memory)(const plan *pl);
};
