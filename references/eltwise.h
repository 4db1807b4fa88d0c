/* The eltwise functions, forward and backward: their formulas and their acceptance intervals. In
 * the backward pass, `data` is src, or dst for a _dst variant. */
#pragma once

#include "references/common/algorithms.h"
#include "references/common/interval.h"

/* The formulas, for dst and for diff_src. */
double reference_eltwise(qb_function f, double s);
double reference_eltwise_backward(qb_function f, double data, double diff_dst);

/* The acceptance intervals of `count` elements of any type, which a kernel reads as f32. */
void eltwise_intervals(qb_function f, const double *src, int count, interval *y);
void eltwise_backward_intervals(qb_function f, const double *data, const double *diff_dst,
                                int count, interval *y);

/* All that a correct kernel may make of any member of x, as in a post-op. */
interval eltwise_interval(qb_function f, interval x);

/* The same for many elements, in place. */
void eltwise_of_intervals(qb_function f, int count, interval *x);

/* The acceptance interval at an infinity or a NaN. It is anything() unless frameworks rely on the
 * result. */
interval eltwise_special_interval(qb_function f, double s);

/* The inputs at which a function has a kink or an extremum, or nears overflow. The first is 0. */
typedef struct {
    int count;
    double at[4];
} critical_inputs;

critical_inputs eltwise_critical_inputs(qb_function f);

/* What the intervals are built from: each algorithm's bound at `count` f32 inputs. */
typedef void eltwise_bound(const double *s, int count, double alpha, double beta, interval *y);

typedef struct {
    eltwise_bound *forward, *slope; /* `slope` is NULL if there is no backward pass */
} eltwise_bound_pair;

extern const eltwise_bound_pair eltwise_bounds[ALGORITHM_COUNT];
