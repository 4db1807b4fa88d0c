/* Convolution and deconvolution.
 *
 * src is mb by (groups * ic) by the input's positions, dst is mb by (groups * oc) by the output's,
 * and the weights are groups by oc by ic by the taps. A convolution's window slides over src, and
 * each of its steps is a position of dst. In a deconvolution the two trade places. */
#pragma once

#include "references/common/window.h"
#include "references/dot_product.h"

typedef struct {
    bool is_deconvolution;
    int64_t mb, groups, ic, oc; /* the channels are those of one group */
    int spatial_rank;
    int64_t input[QB_MAX_WINDOWS], output[QB_MAX_WINDOWS];
    qb_window windows[QB_MAX_WINDOWS];
    int64_t inputs, outputs, taps; /* the products over the spatial dims */
} convolution_geometry;

/* The element of dst, diff_src and diff_weights at a row-major index. */
double reference_convolution(const layer_inputs *in, const convolution_geometry *s, int64_t index);
double reference_convolution_diff_src(const layer_inputs *in, const convolution_geometry *s,
                                      int64_t index);
double reference_convolution_diff_weights(const layer_inputs *in, const convolution_geometry *s,
                                          int64_t index);

/* What Winograd's algorithm may add to the error of a sum of `length` terms, whose factors are
 * spread evenly within these two sizes of zero. */
double winograd_error(int64_t length, double left_size, double right_size);
