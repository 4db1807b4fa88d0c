/* A variant is the problem as a defective library understands it: the same memory, read or written
 * by other layouts or with other post-op parameters. The driver's checker judges it as it does the
 * problem, so an entry can predict a wrong value, and its bound, without repeating the formula. */
#pragma once

#include "harness/data/buffer_cache.h"

typedef struct {
    plan plan;
    qb_post_op post_ops[MAX_POST_OPS];
    buffer_cache *memory;
    uint64_t prepared_for; /* a hash of the inputs that plan.prepared was computed from */
} variant;

/* Makes `v` a copy of the plan, whose layouts and post_ops the caller may then change. It
 * must be zeroed before the first call. */
void variant_begin(variant *v, const plan *pl);

/* The acceptance intervals of elements of `output`, which is an operand of the variant. False if
 * a layout reaches outside its buffer, or memory ran out. */
bool variant_expect(variant *v, const operand *output, chunk part, interval *expected);

/* Where an element lies in the tensor's buffer, counted in elements. */
int64_t place_of(const qb_tensor *t, int64_t index);

/* The reverse, for a layout that does not overlap itself: an index, or one of these two. */
int64_t index_at(const qb_tensor *t, int64_t place);
enum { IN_A_GAP = -1, IN_PADDING = -2 };

void variant_free(variant *v);
