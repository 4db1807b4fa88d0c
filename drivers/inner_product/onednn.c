/* The inner product driver's binding to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

void describe_inner_product(kernel *k) {
    k->weights_per_oc = 1;
    k->dst_per_oc = 2;
    set_attributes(k);
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC);
    descriptor weights = take(k, QB_WEIGHTS, 0, DNNL_ARG_WEIGHTS);
    descriptor diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    if (k->op->direction == QB_BACKWARD_DATA) {
        descriptor diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
        DESCRIBE_BACKWARD(k, inner_product_backward_data, diff_src, weights, diff_dst);
    } else if (k->op->direction == QB_BACKWARD_WEIGHTS) {
        descriptor diff_weights = take(k, QB_DIFF_WEIGHTS, 0, DNNL_ARG_DIFF_WEIGHTS);
        descriptor diff_bias = take(k, QB_DIFF_BIAS, 0, DNNL_ARG_DIFF_BIAS);
        DESCRIBE_BACKWARD(k, inner_product_backward_weights, src, diff_weights, diff_bias,
                          diff_dst);
    } else {
        descriptor bias = take(k, QB_BIAS, 0, DNNL_ARG_BIAS),
                   dst = take(k, QB_DST, 0, DNNL_ARG_DST);
        DESCRIBE(k, inner_product_forward, forward_kind(k->op), src, weights, bias, dst);
    }
}
