/* A kernel of the native backend. Every operation is elementwise over tensors that share one dense
 * layout, so a kernel treats its tensors as flat arrays. */
#pragma once

#include "qbench/backend.h"

enum { MAX_SOURCES = 64 };

/* The tables of dst = (src - zero) * scale + shift. Element i uses entry i / run % period of
 * each. */
typedef struct {
    float *zero, *scale, *shift;
    int64_t run, period;
} channels;

typedef enum { NATIVE_SUM, NATIVE_AFFINE, NATIVE_RELU, NATIVE_COPY } operation;

typedef struct kernel kernel;

/* Computes the elements in [first, end). */
typedef void kernel_loop(const kernel *k, int64_t first, int64_t end);

struct kernel {
    kernel_loop *loop;
    operation operation;
    int64_t count;
    int source_count;
    const qb_tensor *sources[MAX_SOURCES], *dst;
    const float *scales; /* of a sum */
    float slope;         /* of relu */
    channels channels;   /* of an affine map */
};

typedef struct {
    const char *name;
    bool is_available;
    kernel_loop *loop;
} isa_level;

/* Fills in the levels that were built, the lowest first, and returns their number. */
enum { MAX_LEVELS = 4 };
int native_levels(isa_level levels[MAX_LEVELS]);

/* Whether the tensor's elements fill its memory, with no gaps and no padding. */
bool native_is_dense(const qb_tensor *t);

/* Whether two dense tensors with the same dims keep their elements in the same order. */
bool native_same_order(const qb_tensor *a, const qb_tensor *b);

/* These fill the tables, and return false if memory ran out. All three tables are one allocation:
 * free `zero`. */
bool native_linear_channels(channels *c, float alpha, float beta);
bool native_quantize_channels(channels *c, const qb_op *op);
