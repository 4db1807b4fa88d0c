/* The softmax driver's binding to oneDNN. */
#include "drivers/backends/onednn/descriptor.h"

#if DNNL_VERSION_MAJOR == 2
/* 2.6 added a softmax with a dst of its own and an algorithm, as in 3.x. Older headers lack it. */
enum { SOFTMAX_ACCURATE = 0x30000, SOFTMAX_LOG };
dnnl_status_t dnnl_softmax_since_2_6_forward_desc_init(void *operation, dnnl_prop_kind_t pass,
                                                       dnnl_alg_kind_t algorithm,
                                                       const_descriptor src, const_descriptor dst,
                                                       int axis)
    IF_PRESENT(dnnl_softmax_v2_forward_desc_init);
dnnl_status_t dnnl_softmax_since_2_6_backward_desc_init(void *operation, dnnl_alg_kind_t algorithm,
                                                        const_descriptor diff_src,
                                                        const_descriptor diff_dst,
                                                        const_descriptor dst, int axis)
    IF_PRESENT(dnnl_softmax_v2_backward_desc_init);
#define FORWARD softmax_since_2_6_forward
#define BACKWARD softmax_since_2_6_backward

/* The older primitives take one descriptor for the input and the output. */
static void describe_before_2_6(kernel *k, bool is_log, int axis, const_descriptor input,
                                const_descriptor output, const_descriptor dst) {
    bool is_forward = k->op->direction != QB_BACKWARD_DATA;
    require_alike(k, input, output);
    if (is_forward && is_log)
        DESCRIBE(k, logsoftmax_forward, forward_kind(k->op), input, axis);
    else if (is_forward)
        DESCRIBE(k, softmax_forward, forward_kind(k->op), input, axis);
    else if (is_log)
        DESCRIBE_BACKWARD(k, logsoftmax_backward, input, dst, axis);
    else
        DESCRIBE_BACKWARD(k, softmax_backward, input, dst, axis);
}
#else
enum { SOFTMAX_ACCURATE = dnnl_softmax_accurate, SOFTMAX_LOG = dnnl_softmax_log };
#define FORWARD softmax_forward
#define BACKWARD softmax_backward
#endif

void describe_softmax(kernel *k) {
    set_attributes(k);
    int axis = (int)take_parameter(k, "axis");
    bool is_log = take_parameter(k, "log") != 0;
    dnnl_alg_kind_t algorithm = (dnnl_alg_kind_t)(is_log ? SOFTMAX_LOG : SOFTMAX_ACCURATE);
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC), dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    descriptor diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    descriptor diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
#if DNNL_VERSION_MAJOR == 2
    if (!dnnl_softmax_since_2_6_forward_desc_init) {
        describe_before_2_6(k, is_log, axis, src ? src : diff_dst, src ? dst : diff_src, dst);
        return;
    }
#endif
    if (k->op->direction != QB_BACKWARD_DATA) {
        DESCRIBE(k, FORWARD, forward_kind(k->op), algorithm, src, dst, axis);
        return;
    }
    DESCRIBE_HINT(k, FORWARD, dnnl_forward_training, algorithm, dst, dst, axis);
    DESCRIBE_BACKWARD(k, BACKWARD, algorithm, diff_src, diff_dst, dst, axis);
}
