/* The inner product (a fully connected layer): its formulas, and the error bound of a dot product.
 *
 * Spatial dims are folded into the input channels, so every tensor is a matrix: src is mb by ic,
 * the weights are oc by ic, and dst is mb by oc. */
#pragma once

#include "references/post_ops.h"

/* What the formulas read. */
typedef struct {
    int64_t mb, ic, oc;
    /* One element of a tensor, and its zero point. Both get `tensors` as their first argument. */
    double (*at)(const void *tensors, qb_role tensor, int64_t row, int64_t column);
    double (*zero_point)(const void *tensors, qb_role tensor, int64_t row, int64_t column);
    const void *tensors;
    /* These belong to the one element of dst that is asked for. */
    double src_scale, weight_scale, bias;
    epilogue epilogue;
} inner_product_inputs;

/* One element of dst, diff_src, diff_weights and diff_bias. */
double reference_inner_product(const inner_product_inputs *in, int64_t n, int64_t oc);
double reference_inner_product_diff_src(const inner_product_inputs *in, int64_t n, int64_t ic);
double reference_inner_product_diff_weights(const inner_product_inputs *in, int64_t oc, int64_t ic);
double reference_inner_product_diff_bias(const inner_product_inputs *in, int64_t oc);

/* What the bound needs to know of a dot product: the sum of its terms, and of their squares. */
typedef struct {
    double sum, squares;
} dot_product;

/* How a kernel may accumulate the dot products of a problem. */
typedef struct {
    int64_t length;
    bool in_integers; /* accumulated in s32 */
    /* All terms are integers, and their sizes add up to at most MAX_EXACT_SUM. */
    bool is_exact_data;
    double sum_roundoff;   /* of one addition; above UNIT_ROUNDOFF under a relaxed accumulation */
    double input_roundoff; /* of narrowing one input under an fpmath mode, or 0 */
} accumulator_spec;

/* Of an f32's 24 bits, this leaves one for adding the bias or the old dst, and four for their
 * fractions. */
#define MAX_EXACT_SUM 0x1p19

/* The accumulators as f32. A kernel may start one from the bias or the scaled old dst instead of
 * zero, which enlarges every partial sum: its entry in `starts` is the sum of their sizes. */
void accumulator_intervals(const accumulator_spec *how, const dot_product *dots,
                           const double *starts, int count, interval *y);

/* src_scale * weight_scale * y + bias, in place. */
void scale_and_bias_intervals(const double *src_scales, const double *weight_scales,
                              const double *biases, int count, interval *y);
