/* The eltwise driver's binding to oneDNN. */
#include "drivers/backends/onednn/descriptor.h"

void describe_eltwise(kernel *k) {
    set_attributes(k);
    qb_function f = k->op->function;
    dnnl_alg_kind_t algorithm = api_algorithm(k, f);
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC), dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    if (k->op->direction != QB_BACKWARD_DATA) {
        require_alike(k, src, dst);
        DESCRIBE(k, eltwise_forward, forward_kind(k->op), algorithm, src, SINCE_3(dst) f.alpha,
                 f.beta);
        return;
    }
    descriptor diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    descriptor diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
    require_alike(k, diff_dst, diff_src);
    DESCRIBE_BACKWARD(k, eltwise_backward, algorithm, SINCE_3(diff_src) diff_dst, src ? src : dst,
                      f.alpha, f.beta);
}
