/* The binding of the convolution and deconvolution drivers to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

/* 2.x takes a dilation only in functions of other names. */
#if DNNL_VERSION_MAJOR == 2
#define NAMED(primitive, pass) dilated_##primitive##_##pass
#else
#define NAMED(primitive, pass) primitive##_##pass
#endif

typedef struct {
    descriptor src, weights, bias, dst; /* or their gradients */
    window_lists w;
} arguments;

static arguments take_arguments(kernel *k) {
    const qb_op *op = k->op;
    /* The weights have one more dim than the data if they have groups. */
    int extra_dims = op->tensors[1]->rank - op->tensors[0]->rank;
    k->weights_per_oc = extra_dims ? 3 : 1;
    k->dst_per_oc = 2;
    set_attributes(k);
    arguments a = {.w = list_windows(op)};
    a.src = op->direction == QB_BACKWARD_DATA ? take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC)
                                              : take(k, QB_SRC, 0, DNNL_ARG_SRC);
    a.dst = op->direction >= QB_BACKWARD_DATA ? take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST)
                                              : take(k, QB_DST, 0, DNNL_ARG_DST);
    if (op->direction == QB_BACKWARD_WEIGHTS) {
        a.weights = take(k, QB_DIFF_WEIGHTS, 0, DNNL_ARG_DIFF_WEIGHTS);
        a.bias = take(k, QB_DIFF_BIAS, 0, DNNL_ARG_DIFF_BIAS);
    } else {
        a.weights = take(k, QB_WEIGHTS, 0, DNNL_ARG_WEIGHTS);
        a.bias = bias_of(k) ? take_flat(k, bias_of(k), DNNL_ARG_BIAS) : NULL;
    }
    return a;
}

/* The two primitives have functions of the same form. */
#define WINDOWS a.w.strides, a.w.dilations, a.w.left_padding, a.w.right_padding
#define DESCRIBE_PASS(k, primitive, algorithm)                                                     \
    do {                                                                                           \
        arguments a = take_arguments(k);                                                           \
        if ((k)->op->direction == QB_BACKWARD_DATA)                                                \
            DESCRIBE_BACKWARD(k, NAMED(primitive, backward_data), algorithm, a.src, a.weights,     \
                              a.dst, WINDOWS);                                                     \
        else if ((k)->op->direction == QB_BACKWARD_WEIGHTS)                                        \
            DESCRIBE_BACKWARD(k, NAMED(primitive, backward_weights), algorithm, a.src, a.weights,  \
                              a.bias, a.dst, WINDOWS);                                             \
        else                                                                                       \
            DESCRIBE(k, NAMED(primitive, forward), forward_kind((k)->op), algorithm, a.src,        \
                     a.weights, a.bias, a.dst, WINDOWS);                                           \
    } while (0)

void describe_convolution(kernel *k) {
    dnnl_alg_kind_t algorithm = take_parameter(k, "winograd") != 0 ? dnnl_convolution_winograd
                                : take_parameter(k, "any-algorithm") != 0 ? dnnl_convolution_auto
                                                                          : dnnl_convolution_direct;
    DESCRIBE_PASS(k, convolution, algorithm);
}

void describe_deconvolution(kernel *k) {
    if (take_parameter(k, "any-algorithm") != 0)
        refuse(k, "oneDNN has no automatic algorithm for a deconvolution");
    dnnl_alg_kind_t algorithm = take_parameter(k, "winograd") != 0 ? dnnl_deconvolution_winograd
                                                                   : dnnl_deconvolution_direct;
    DESCRIBE_PASS(k, deconvolution, algorithm);
}
