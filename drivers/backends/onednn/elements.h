/* The little that the backend works out about tensors by itself: single elements, and padding. */
#pragma once

#include "qbench/backend.h"

static inline bool is_readable(qb_type type) { return type != QB_F16 && type <= QB_U8; }
static inline bool is_integer(qb_type type) { return type >= QB_S32 && type <= QB_U8; }

/* `at` is an offset in elements. */
static inline float element_at(const void *data, qb_type type, int64_t at) {
    if (type == QB_S8)
        return ((const int8_t *)data)[at];
    if (type == QB_U8)
        return ((const uint8_t *)data)[at];
    if (type == QB_S32)
        return (float)((const int32_t *)data)[at];
    if (type == QB_F32)
        return ((const float *)data)[at];
    union {
        uint32_t bits;
        float value;
    } widened = {(uint32_t)((const uint16_t *)data)[at] << 16};
    return widened.value;
}

static inline float channel_of(const qb_tensor *vector, int64_t channel) {
    return element_at(vector->data, vector->type,
                      vector->layout.offset + channel * vector->layout.strides[0]);
}

static inline int64_t block_of(const qb_layout *layout, int dim) {
    int64_t block = 1;
    for (int j = 0; j < layout->block_count; j++)
        if (layout->block_dims[j] == dim)
            block *= layout->block_sizes[j];
    return block;
}

/* A dim rounded up to whole blocks. */
static inline int64_t padded_size(const qb_layout *layout, int dim, int64_t size) {
    int64_t block = block_of(layout, dim);
    return (size + block - 1) / block * block;
}
