/* Memory for what a checker's prepare() works out from whole tensors. */
#pragma once

#include "harness/data/elements.h"
#include "references/common/groups.h"

/* `count` doubles, or NULL if memory ran out. Problems that differ only in layouts, scales and
 * post-ops share them. If `is_new` is set they are zeros, and else they are worked out already. */
double *get_tables(const plan *pl, buffer_cache *memory, int64_t count, bool *is_new);

/* The elements of `whole`, grouped by the element of `part` that is broadcast over them. */
static inline grouping grouping_by(const qb_tensor *whole, const qb_tensor *part) {
    return make_grouping(whole->rank, whole->dims, part->dims);
}

/* What the input held, from element `first` on. There may be more than a chunk of it. */
void read_elements(const operand *input, int64_t first, int64_t count, double *values);

/* A new array of the members of one group, for a plain loop. */
double *read_group(const operand *input, const grouping *g, int64_t group);
