/* Windows that slide over a tensor's spatial dims.
 *
 * Each step of a window is one position of the tensor that it makes, which for a convolution is
 * dst. Tap k of step o lies on the position o * stride + k * (dilation + 1) - left_padding of the
 * tensor that it slides over. */
#pragma once

#include "qbench/backend.h"

/* The spatial dims of two tensors, and the window that links them. It slides over the input, or
 * over the output if `is_transposed`. */
typedef struct {
    bool is_transposed;
    int count;
    int64_t input[QB_MAX_WINDOWS], output[QB_MAX_WINDOWS];
    qb_window windows[QB_MAX_WINDOWS];
} spatial_sizes;

enum { NO_POSITION = -1 };

static inline int64_t window_extent(qb_window w) { return (w.taps - 1) * (w.dilation + 1) + 1; }

/* The position under a tap, or NO_POSITION if that is padding. `size` counts the positions. */
static inline int64_t position_under(qb_window w, int64_t step, int64_t tap, int64_t size) {
    int64_t position = step * w.stride + tap * (w.dilation + 1) - w.left_padding;
    return position >= 0 && position < size ? position : NO_POSITION;
}

/* The step that has this tap on this position, or NO_POSITION. `size` counts the steps. */
static inline int64_t step_over(qb_window w, int64_t position, int64_t tap, int64_t size) {
    int64_t start = position + w.left_padding - tap * (w.dilation + 1);
    int64_t step = w.stride == 1 ? start : start / w.stride;
    return start >= 0 && step * w.stride == start && step < size ? step : NO_POSITION;
}

/* The positions in one channel of one image, from `input` or `output` of the sizes. */
static inline int64_t plane_size(const spatial_sizes *s, const int64_t *dims) {
    int64_t size = 1;
    for (int d = 0; d < s->count; d++)
        size *= dims[d];
    return size;
}
