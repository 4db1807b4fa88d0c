/* Softmax and logsoftmax along one row. A row is the elements that differ only in their index on
 * the axis. */
#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

/* The formulas, for element i of a row of n. */
double reference_softmax(bool is_log, const double *src, int64_t n, int64_t i);
double reference_softmax_backward(bool is_log, const double *dst, const double *diff_dst, int64_t n,
                                  int64_t i);

/* The bounds take a row term by term, so that many rows can be summed in the order in which their
 * elements are stored. A sum starts as all zeros. */
typedef struct {
    double sum, error; /* of the terms, and of their own errors */
    double size;       /* the sum of their magnitudes */
    double additions;  /* that may round */
    bool is_off_grid;  /* a term is no multiple of 2^-7 */
} row_sum;

/* Forward. `shifted` is src minus the row's maximum. */
void softmax_exponentials(const double *shifted, int count, interval *e);
void add_exponential(row_sum *row, interval e);

/* The sum of the row's exponentials, or its logarithm. */
interval softmax_denominator(bool is_log, const row_sum *row);

/* A kernel may keep the numerator in `interim_type` until it knows the denominator. */
interval softmax_interval(bool is_log, double shifted, interval e, interval denominator,
                          qb_type interim_type);

/* Backward. */
void add_gradient_term(row_sum *row, bool is_log, double dst, double diff_dst);
interval gradient_sum(const row_sum *row);
interval softmax_backward_interval(double dst, double diff_dst, interval sum);

/* `e` is the exponential of dst. */
interval logsoftmax_backward_interval(interval e, double diff_dst, interval sum);
