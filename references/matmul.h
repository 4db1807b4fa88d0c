/* The product of matrices. src is batches by M by K, the weights are batches by K by N, and dst is
 * batches by M by N. There may be any number of batch dims, and one of size 1 is broadcast. */
#pragma once

#include "references/dot_product.h"

typedef struct {
    int rank;
    const int64_t *src, *weights; /* their dims */
} matmul_dims;

/* The element of dst at these coordinates. */
double reference_matmul(const layer_inputs *in, matmul_dims dims, const int64_t *at);
