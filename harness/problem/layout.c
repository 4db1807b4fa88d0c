/* Blocks, padding and size of a layout. */
#include "harness/problem/layout.h"

#include "references/common/types.h"

#include <glib.h>

int64_t layout_block(const qb_layout *layout, int dim) {
    int64_t block = 1;
    for (int j = 0; j < layout->block_count; j++)
        if (layout->block_dims[j] == dim)
            block *= layout->block_sizes[j];
    return block;
}

int64_t padded_dim(const qb_tensor *tensor, int dim) {
    int64_t block = layout_block(&tensor->layout, dim);
    return (tensor->dims[dim] + block - 1) / block * block;
}

int64_t padded_element_count(const qb_tensor *tensor) {
    int64_t count = 1;
    for (int d = 0; d < tensor->rank; d++)
        count *= padded_dim(tensor, d);
    return count;
}

size_t bytes_for(qb_type type, int64_t elements) {
    return ((size_t)elements * (size_t)types[type].bits + 7) / 8;
}

size_t layout_size(const qb_tensor *tensor) {
    const int64_t *dims = tensor->is_view ? tensor->parent_dims : tensor->dims;
    int64_t span = 1;
    for (int j = 0; j < tensor->layout.block_count; j++)
        span *= tensor->layout.block_sizes[j];
    for (int d = 0; d < tensor->rank; d++) {
        if (dims[d] == 0)
            return 0;
        int64_t outer = (dims[d] - 1) / layout_block(&tensor->layout, d) + 1;
        if (outer > 1)
            span = MAX(span, outer * tensor->layout.strides[d]);
    }
    return bytes_for(tensor->type, span);
}
