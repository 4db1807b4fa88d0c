/* The eltwise driver's binding to oneDNN. */
#include "drivers/backends/onednn/descriptor.h"

static void require_alike(kernel *k, const_descriptor input, const_descriptor output,
                          qb_role output_role) {
    if (DNNL_VERSION_MAJOR > 2 || !is_ok(k))
        return;
    const qb_tensor *in = qb_find(k->op, output_role == QB_DST ? QB_SRC : QB_DIFF_DST, 0);
    const qb_tensor *out = qb_find(k->op, output_role, 0);
    if (is_open(out) ? in->type != out->type : !dnnl_memory_desc_equal(input, output))
        refuse(k, "oneDNN 2 takes one descriptor for an eltwise's input and output");
}

void describe_eltwise(kernel *k) {
    set_attributes(k);
    qb_function f = k->op->function;
    dnnl_alg_kind_t algorithm = api_algorithm(k, f);
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC), dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    if (k->op->direction != QB_BACKWARD_DATA) {
        require_alike(k, src, dst, QB_DST);
        DESCRIBE(k, eltwise_forward, forward_kind(k->op), algorithm, src, SINCE_3(dst) f.alpha,
                 f.beta);
        return;
    }
    descriptor diff_dst = take(k, QB_DIFF_DST, 0, DNNL_ARG_DIFF_DST);
    descriptor diff_src = take(k, QB_DIFF_SRC, 0, DNNL_ARG_DIFF_SRC);
    require_alike(k, diff_dst, diff_src, QB_DIFF_SRC);
    DESCRIBE_BACKWARD(k, eltwise_backward, algorithm, SINCE_3(diff_src) diff_dst, src ? src : dst,
                      f.alpha, f.beta);
}
