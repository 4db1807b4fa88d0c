/* What follows from a tensor's qb_layout. */
#pragma once

#include "qbench/backend.h"

/* For what is not negative. Blocks are mostly powers of two, and a division costs as much as all
 * the rest of a short run. */
static inline int64_t quotient(int64_t index, int64_t size) {
    return size & (size - 1) ? index / size : index >> __builtin_ctzll((uint64_t)size);
}

/* What index `index` along `dim` adds to an element's offset. Offsets are sums of these. */
static inline int64_t layout_step(const qb_layout *layout, int dim, int64_t index) {
    int64_t step = 0, inner = 1;
    for (int j = layout->block_count - 1; j >= 0; j--) {
        if (layout->block_dims[j] == dim) {
            int64_t outer = quotient(index, layout->block_sizes[j]);
            step += (index - outer * layout->block_sizes[j]) * inner;
            index = outer;
        }
        inner *= layout->block_sizes[j];
    }
    return step + index * layout->strides[dim];
}

/* The product of the dim's blocks. */
int64_t layout_block(const qb_layout *layout, int dim);

int64_t padded_dim(const qb_tensor *tensor, int dim);
int64_t padded_element_count(const qb_tensor *tensor);

size_t bytes_for(qb_type type, int64_t elements);

/* The bytes that the layout spans: for a view, those of its parent. */
size_t layout_size(const qb_tensor *tensor);
