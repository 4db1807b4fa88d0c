/* The matmul driver's binding to oneDNN. */
#include "drivers/backends/onednn/descriptor.h"
#include "drivers/backends/onednn/gemm.h"

/* The primitive is described without the masked dims. Its arguments have them all. */
static void describe_with_runtime_dims(kernel *k, int src_mask, int weights_mask) {
    const qb_tensor *dst = qb_find(k->op, QB_DST, 0), *bias = bias_of(k);
    int last = 1 << (dst->rank - 1), dst_mask = (src_mask & ~last) | (weights_mask & last);
    descriptor all[] = {describe_tensor(k, qb_find(k->op, QB_SRC, 0), src_mask),
                        describe_tensor(k, qb_find(k->op, QB_WEIGHTS, 0), weights_mask),
                        bias ? describe_tensor(k, bias, dst_mask & bias->mask) : NULL,
                        describe_tensor(k, dst, dst_mask)};
    DESCRIBE(k, matmul, all[0], all[1], all[2], all[3]);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        api_free(all[i]);
}

void describe_matmul(kernel *k) {
    if (take_parameter(k, "gemm") != 0) {
        describe_gemm(k);
        return;
    }
    k->weights_per_oc = k->dst_per_oc = 1 << (qb_find(k->op, QB_DST, 0)->rank - 1);
    k->bias_has_mask = true;
    set_attributes(k);
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC),
               weights = take(k, QB_WEIGHTS, 0, DNNL_ARG_WEIGHTS);
    descriptor bias = take(k, QB_BIAS, 0, DNNL_ARG_BIAS), dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    int src_mask = (int)take_parameter(k, "src-runtime-dims");
    int weights_mask = (int)take_parameter(k, "weights-runtime-dims");
    if (src_mask || weights_mask)
        describe_with_runtime_dims(k, src_mask, weights_mask);
    else
        DESCRIBE(k, matmul, src, weights, bias, dst);
}
