#pragma once

#include "references/common/algorithms.h"
#include "references/common/interval.h"

enum { MAX_ELTWISE_SPECIAL_VALUES = 4 };

/* The formulas, for dst and for diff_src. `data` is src, or dst for a _dst variant. */
double reference_eltwise(qb_function f, double s);
double reference_eltwise_backward(qb_function f, double data, double diff_dst);

/* A formula at f32 inputs, with how far a correct f32 kernel may be from it. */
typedef void eltwise_formula(const double *s, int count, double alpha, double beta, interval *y);

typedef struct {
    eltwise_formula *forward;
    eltwise_formula *slope; /* from src, or from dst for a _dst variant; NULL if there is none */
} eltwise_algorithm;

extern const eltwise_algorithm algorithms[ALGORITHM_COUNT];

/* The inputs at which the function has a kink or an extremum, or nears overflow. */
int eltwise_special_values(qb_function f, double landmarks[MAX_ELTWISE_SPECIAL_VALUES]);

interval eltwise_interval(qb_function f, interval x);

/* The same for values of any type, which a kernel reads as f32. Much quicker than one by one. */
void eltwise_intervals(qb_function f, const double *src, int count, interval *y);

void eltwise_backward_intervals(qb_function f, const double *data, const double *diff_dst,
                                int count, interval *y);
