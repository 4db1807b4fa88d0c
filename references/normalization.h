/* Batch, layer and group normalization. They differ only in which elements form a group that shares
 * its statistics, and in which share a scale and a shift. */
#pragma once

#include "references/common/interval.h"

typedef struct {
    double epsilon;
    bool is_rms;           /* the mean counts as 0 */
    bool has_global_stats; /* the statistics are inputs, and so do not vary with src */
    bool has_relu;
} normalization;

typedef struct {
    double mean, variance;
} statistics;

/* The formulas. The arrays hold one group of n elements. */
statistics reference_statistics(normalization how, const double *src, int64_t n);
double reference_normalization(normalization how, statistics s, double src, double scale,
                               double shift);

/* `gradients` are those of the normalized values: diff_dst times the scale, and 0 where a ReLU cut
 * the result off. */
double reference_normalization_backward(normalization how, statistics s, const double *src,
                                        const double *gradients, int64_t n, int64_t i);

/* The bounds. */

typedef struct {
    interval mean, variance;
} statistics_bounds;

/* From a group's sums of src, of its magnitude and of its square. `step` is that of the grid of
 * src, or 0. */
statistics_bounds statistics_intervals(normalization how, double n, double step, double sum,
                                       double size, double squares);

/* What a group's elements need of its statistics. The normalized value x = (src - MEAN) *
 * RECIPROCAL is off by at most FIXED_ERROR + |x| * RELATIVE_ERROR. Backward, each also needs the
 * means over the group of the gradient and of the gradient times x, and their errors. */
enum {
    MEAN,
    RECIPROCAL,
    FIXED_ERROR,
    RELATIVE_ERROR,
    FORWARD_VALUES,
    GRADIENT = FORWARD_VALUES,
    GRADIENT_ERROR,
    PRODUCT,
    PRODUCT_ERROR,
    BACKWARD_VALUES
};

/* Sets the first FORWARD_VALUES. */
void describe_group(normalization how, statistics_bounds s, double *values);

enum { BLOCK_ELEMENTS = 512 };

/* Successive elements, each with the values of its group and of its channel. */
typedef struct {
    int count;
    double src[BLOCK_ELEMENTS], scale[BLOCK_ELEMENTS], shift[BLOCK_ELEMENTS];
    double diff_dst[BLOCK_ELEMENTS];
    double doubt[BLOCK_ELEMENTS]; /* how far off diff_dst is if a kernel's ReLU decides otherwise */
    double of_group[BACKWARD_VALUES][BLOCK_ELEMENTS];
} normalization_block;

void normalization_intervals(normalization how, const normalization_block *b, interval *y);

/* Zeroes diff_dst where a ReLU cuts the result off, and sets the doubt. */
void mask_gradients(normalization how, normalization_block *b);

/* The terms of one of the four sums of the backward pass, and their shares of its error. A term is
 * diff_dst, times the scale if `is_scaled`, and times x if `is_product`. The sum has n terms. */
typedef struct {
    bool is_scaled, is_product, is_on_grid;
    double n;
} gradient_terms;

void list_gradient_terms(gradient_terms kind, const normalization_block *b, double *terms,
                         double *errors);

void normalization_backward_intervals(const normalization_block *b, interval *y);
