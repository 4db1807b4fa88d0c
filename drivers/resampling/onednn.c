/* The resampling driver's binding to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

void describe_resampling(kernel *k) {
    set_attributes(k);
    dnnl_alg_kind_t algorithm =
        take_parameter(k, "linear") != 0 ? dnnl_resampling_linear : dnnl_resampling_nearest;
    /* Both tensors have their sizes, so the library needs no factors. */
    const float *factors = NULL;
    if (k->op->direction != QB_BACKWARD_DATA) {
        descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC), dst = take(k, QB_DST, 0, DNNL_ARG_DST);
        DESCRIBE(k, resampling_forward, forward_kind(k->op), algorithm, factors, src, dst);
        return;
    }
    descriptor diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
    descriptor diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    DESCRIBE_BACKWARD(k, resampling_backward, algorithm, factors, diff_src, diff_dst);
}
