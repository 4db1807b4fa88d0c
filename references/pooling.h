/* Pooling of one plane: one channel of one image. Positions are counted in row-major order. */
#pragma once

#include "references/common/interval.h"
#include "references/common/links.h"

/* An average divides by all of its taps, or by those that are not padding. */
typedef enum { POOL_MAX, POOL_AVERAGE_OF_ALL, POOL_AVERAGE_OF_REAL } pooling_algorithm;

int64_t tap_count(const spatial_sizes *s);

/* The formulas. The maximum of a window that has only padding is -infinity. */
double reference_pooling(pooling_algorithm algorithm, const spatial_sizes *s, const double *src,
                         int64_t output);
double reference_pooling_backward(pooling_algorithm algorithm, const spatial_sizes *s,
                                  const double *src, const double *diff_dst, int64_t input);

/* Lists the links of one dim, and returns their number: at most its outputs times its taps. */
int64_t pooling_links(pooling_algorithm algorithm, const spatial_sizes *s, int d,
                      position_link *links);

/* The most windows that lie over one position. */
double overlapping_windows(const spatial_sizes *s);

/* Sums over the windows that each position of src wins: of diff_dst, of its magnitude, and of its
 * magnitude where other taps tie for the maximum. */
typedef struct {
    double *sums, *sizes, *doubts;
} won_gradients;

/* Adds one plane, whose maxima are in `dst`. */
void add_won_gradients(const spatial_sizes *s, const double *src, const double *dst,
                       const double *diff_dst, won_gradients to);

/* The bounds. A size is the result for the magnitudes of the input. */
void maximum_intervals(qb_type src, qb_type dst, const double *maxima, int count, interval *y);

/* How a kernel adds the terms of one result. */
typedef struct {
    double terms;
    double step;          /* of the input's grid, or 0 */
    double divisor;       /* the largest */
    bool divides_exactly; /* every divisor is a power of two */
    qb_type accumulator;  /* QB_F32 or a narrower float */
} pooling_sum;

void average_intervals(const pooling_sum *how, const double *averages, const double *sizes,
                       int count, interval *y);
void pooling_gradient_intervals(const pooling_sum *how, const double *sums, const double *sizes,
                                const double *doubts, int count, interval *y);
