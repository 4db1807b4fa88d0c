#pragma once

#include "qbench/backend.h"
#include "references/common/interval.h"

enum { ALGORITHM_COUNT = QB_CLIP_V2_DST + 1, MOST_LANDMARKS = 4 };

/* A formula at f32 inputs, with how far a correct f32 kernel may be from it. */
typedef void eltwise_formula(const double *s, int count, double alpha, double beta, interval *y);

typedef struct {
    const char *name;
    eltwise_formula *forward;
    eltwise_formula *slope; /* from src, or from dst for a _dst variant; NULL if there is none */
} eltwise_algorithm;

extern const eltwise_algorithm algorithms[ALGORITHM_COUNT];

static inline bool works_from_dst(qb_algorithm algorithm) { return algorithm >= QB_RELU_DST; }

/* The algorithm that a _dst variant shares its forward pass with; else the algorithm itself. */
static inline qb_algorithm plain_algorithm(qb_algorithm algorithm) {
    return works_from_dst(algorithm) ? (qb_algorithm)(algorithm - QB_RELU_DST) : algorithm;
}

/* Why alpha and beta make no sense for the algorithm, or NULL. */
const char *eltwise_objection(qb_function f);

/* The inputs at which the function has a kink or an extremum, or nears overflow. */
int eltwise_landmarks(qb_function f, double landmarks[MOST_LANDMARKS]);

interval reference_eltwise(qb_function f, interval x);

/* The same for values of any type, which a kernel reads as f32. Much quicker than one by one. */
void reference_eltwise_each(qb_function f, const double *src, int count, interval *y);

/* diff_src. `data` is src, or dst for a _dst variant. */
interval reference_eltwise_backward(qb_function f, double data, double diff_dst);
void reference_eltwise_backward_each(qb_function f, const double *data, const double *diff_dst,
                                     int count, interval *y);
