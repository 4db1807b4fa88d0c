/* The inner product (a fully connected layer).
 *
 * Spatial dims are folded into the input channels, so every tensor is a matrix: src is mb by ic,
 * the weights are oc by ic, and dst is mb by oc. */
#pragma once

#include "references/dot_product.h"

typedef struct {
    int64_t mb, ic, oc;
} inner_product_sizes;

/* One element of dst, diff_src and diff_weights. */
double reference_inner_product(const layer_inputs *in, inner_product_sizes s, int64_t n,
                               int64_t oc);
double reference_inner_product_diff_src(const layer_inputs *in, inner_product_sizes s, int64_t n,
                                        int64_t ic);
double reference_inner_product_diff_weights(const layer_inputs *in, inner_product_sizes s,
                                            int64_t oc, int64_t ic);
