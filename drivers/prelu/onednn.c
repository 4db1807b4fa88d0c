/* The prelu driver's binding to oneDNN. */
#include "drivers/backends/onednn/descriptor.h"

void describe_prelu(kernel *k) {
    set_attributes(k);
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC),
               weights = take(k, QB_WEIGHTS, 0, DNNL_ARG_WEIGHTS);
    descriptor dst = take(k, QB_DST, 0, DNNL_ARG_DST),
               diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    descriptor diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
    descriptor diff_weights = take(k, QB_DIFF_WEIGHTS, 0, DNNL_ARG_DIFF_WEIGHTS);
    require_alike(k, dst ? src : diff_dst, dst ? dst : diff_src);
#if DNNL_VERSION_MAJOR == 2
    if (dst)
        DESCRIBE(k, prelu_forward, forward_kind(k->op), src, weights);
    else
        DESCRIBE_BACKWARD(k, prelu_backward, src, weights, diff_src, diff_weights);
#else
    if (dst)
        DESCRIBE(k, prelu_forward, forward_kind(k->op), src, weights, dst);
    else
        DESCRIBE_BACKWARD(k, prelu_backward, src, weights, diff_src, diff_weights, diff_dst);
#endif
}
