/* What the inner product, matmul and convolution share. Each element of their outputs is a dot
 * product of two factors, and each element of dst is
 *
 *     epilogue(src_scale * weight_scale * sum + bias) */
#pragma once

#include "references/post_ops.h"

/* One number about the element of a tensor at a row-major index. */
typedef double element_reader(const void *tensors, qb_role tensor, int64_t index);

/* What the formulas read. */
typedef struct {
    /* An element, its zero point, and its scale if that varies along the sum, or else 1. */
    element_reader *at, *zero_point, *inner_scale;
    const void *tensors;
    /* These belong to the one element of dst that is asked for. */
    double src_scale, weight_scale, bias;
    epilogue epilogue;
} layer_inputs;

/* What an element of a factor stands for in a sum. */
double reference_factor(const layer_inputs *in, qb_role tensor, int64_t index);

/* The element of dst that has this sum. */
double reference_dst(const layer_inputs *in, double sum);

/* The gradient of a bias. diff_dst has the dims mb, channels and positions. */
double reference_diff_bias(const layer_inputs *in, int64_t mb, int64_t channels, int64_t positions,
                           int64_t channel);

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
    double input_roundoff; /* of narrowing or scaling one input, or 0 */
    double least_error;    /* of an algorithm that does more than add the terms, or 0 */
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

/* The same without scales, which is far quicker. */
void bias_intervals(const double *biases, int count, interval *y);
