/* The reduction of one group of elements to a single result. */
#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

/* The four norms come last. */
typedef enum {
    REDUCE_MAX,
    REDUCE_MIN,
    REDUCE_SUM,
    REDUCE_MUL,
    REDUCE_MEAN,
    NORM_MAX,
    NORM_SUM,
    NORM_POWER_MAX,
    NORM_POWER_SUM
} reduction_algorithm;

typedef struct {
    reduction_algorithm algorithm;
    float p, epsilon; /* of a norm */
} reduction;

/* The formula. */
double reference_reduction(reduction r, const double *src, int64_t n);

/* The bound works from the group's total: its terms, folded by this operation. */
qb_binary folding_operation(reduction r);

/* Turns elements into terms, in place. */
void reduction_terms(reduction r, int count, double *src);

/* `size` is the sum of the terms' magnitudes, and `step` that of the grid of src, or 0. */
interval reduction_interval(reduction r, qb_type src_type, double n, double step, double total,
                            double size);
