/* A kernel of the real backend, with the fault that is planted around it. */
#pragma once

#include "fault.h"

typedef struct {
    const qb_backend *real;
    void *real_kernel;
    const fault *fault;
    const qb_op *op; /* as qbench gave it */

    /* What the real backend gets. Each of its tensors is one of op's, or one of the copies. */
    qb_op passed;
    qb_tensor *tensors[QB_MAX_TENSORS];
    qb_parameter *parameters;
    GPtrArray *copies;

    bool is_bare;           /* see bare.h */
    bool has_cached_ranges; /* see whole.c */
    int64_t calls;
    double delay_owed_ns;
} kernel;

/* Returns a tensor like `t` that the kernel owns, with a zeroed buffer of its own. The slack
 * keeps the heap whole where a set provokes a short overrun of the library. */
static inline qb_tensor *add_copy(kernel *k, const qb_tensor *t) {
    enum { SLACK = 64 };
    qb_tensor *copy = g_malloc0(sizeof *t + t->size + SLACK);
    *copy = *t;
    copy->data = copy + 1;
    g_ptr_array_add(k->copies, copy);
    return copy;
}

static inline bool is_deconvolution(const qb_op *op) {
    return strcmp(op->driver, "deconvolution") == 0;
}

static inline qb_status bind_real(const kernel *k, qb_text *reason) {
    return k->real->bind ? k->real->bind(k->real_kernel, reason) : QB_OK;
}
