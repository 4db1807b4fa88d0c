/* The pooling driver's binding to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

/* 2.x takes a dilation only in functions of other names. */
#if DNNL_VERSION_MAJOR == 2
#define FORWARD pooling_v2_forward
#define BACKWARD pooling_v2_backward
#else
#define FORWARD pooling_forward
#define BACKWARD pooling_backward
#endif

#define WINDOWS w.strides, w.taps, w.dilations, w.left_padding, w.right_padding

void describe_pooling(kernel *k) {
    static const dnnl_alg_kind_t algorithms[] = {dnnl_pooling_max, dnnl_pooling_avg_include_padding,
                                                 dnnl_pooling_avg_exclude_padding};
    set_attributes(k);
    dnnl_alg_kind_t algorithm = algorithms[(int)take_parameter(k, "average")];
    window_lists w = list_windows(k->op);
    if (k->op->direction != QB_BACKWARD_DATA) {
        descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC), dst = take(k, QB_DST, 0, DNNL_ARG_DST);
        DESCRIBE(k, FORWARD, forward_kind(k->op), algorithm, src, dst, WINDOWS);
        return;
    }
    descriptor diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
    descriptor diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    keep_for_workspace(k, QB_SRC);
    DESCRIBE_HINT(k, FORWARD, dnnl_forward_training, algorithm, diff_src, diff_dst, WINDOWS);
    DESCRIBE_BACKWARD(k, BACKWARD, algorithm, diff_src, diff_dst, WINDOWS);
}
