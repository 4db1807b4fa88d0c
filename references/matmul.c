/* The formula of matmul. Its error bound is in dot_product.c. */
#include "references/matmul.h"

/* The row-major index of the matrix that takes part in dst's element `at`. */
static int64_t batch_of(int rank, const int64_t *dims, const int64_t *at) {
    int64_t batch = 0;
    for (int d = 0; d < rank - 2; d++)
        batch = batch * dims[d] + (dims[d] == 1 ? 0 : at[d]);
    return batch;
}

double reference_matmul(const layer_inputs *in, matmul_dims dims, const int64_t *at) {
    int rank = dims.rank;
    int64_t rows = dims.src[rank - 2], length = dims.src[rank - 1],
            columns = dims.weights[rank - 1];
    int64_t src = batch_of(rank, dims.src, at), weights = batch_of(rank, dims.weights, at);
    int64_t m = at[rank - 2], n = at[rank - 1];
    double sum = 0;
    for (int64_t k = 0; k < length; k++)
        sum += reference_factor(in, QB_SRC, (src * rows + m) * length + k) *
               reference_factor(in, QB_WEIGHTS, (weights * length + k) * columns + n);
    return reference_dst(in, sum);
}
