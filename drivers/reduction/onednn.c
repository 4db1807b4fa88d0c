/* The reduction driver's binding to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

void describe_reduction(kernel *k) {
    static const dnnl_alg_kind_t algorithms[] = {dnnl_reduction_max,
                                                 dnnl_reduction_min,
                                                 dnnl_reduction_sum,
                                                 dnnl_reduction_mul,
                                                 dnnl_reduction_mean,
                                                 dnnl_reduction_norm_lp_max,
                                                 dnnl_reduction_norm_lp_sum,
                                                 dnnl_reduction_norm_lp_power_p_max,
                                                 dnnl_reduction_norm_lp_power_p_sum};
    set_attributes(k);
    dnnl_alg_kind_t algorithm = algorithms[(int)take_parameter(k, "algorithm")];
    float p = (float)take_parameter(k, "p"), epsilon = (float)take_parameter(k, "epsilon");
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC), dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    DESCRIBE(k, reduction, algorithm, src, dst, p, epsilon);
}
