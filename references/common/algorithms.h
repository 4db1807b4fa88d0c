/* The eltwise algorithms by name, and the parameters that make sense for each. Every driver with
 * post-ops has them. */
#pragma once

#include "qbench/backend.h"

enum { ALGORITHM_COUNT = QB_CLIP_V2_DST + 1 };

extern const char *const algorithm_names[ALGORITHM_COUNT];

static inline bool works_from_dst(qb_algorithm algorithm) { return algorithm >= QB_RELU_DST; }

/* The algorithm that a _dst variant shares its forward pass with; else the algorithm itself. */
static inline qb_algorithm base_algorithm(qb_algorithm algorithm) {
    return works_from_dst(algorithm) ? (qb_algorithm)(algorithm - QB_RELU_DST) : algorithm;
}

/* Why alpha and beta make no sense for the algorithm, or NULL. */
const char *invalid_parameters_reason(qb_function f);
