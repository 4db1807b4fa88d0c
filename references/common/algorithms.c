/* The names of the eltwise algorithms, and the limits on their parameters. */
#include "references/common/algorithms.h"

const char *const algorithm_names[ALGORITHM_COUNT] = {[QB_RELU] = "relu",
                                                      [QB_ELU] = "elu",
                                                      [QB_TANH] = "tanh",
                                                      [QB_LOGISTIC] = "logistic",
                                                      [QB_EXP] = "exp",
                                                      [QB_SQRT] = "sqrt",
                                                      [QB_CLIP_V2] = "clip_v2",
                                                      [QB_CLIP] = "clip",
                                                      [QB_ABS] = "abs",
                                                      [QB_SQUARE] = "square",
                                                      [QB_LINEAR] = "linear",
                                                      [QB_LOG] = "log",
                                                      [QB_POW] = "pow",
                                                      [QB_SWISH] = "swish",
                                                      [QB_GELU_ERF] = "gelu_erf",
                                                      [QB_GELU_TANH] = "gelu_tanh",
                                                      [QB_MISH] = "mish",
                                                      [QB_ROUND] = "round",
                                                      [QB_SOFT_RELU] = "soft_relu",
                                                      [QB_HARDSWISH] = "hardswish",
                                                      [QB_HARDSIGMOID] = "hardsigmoid",
                                                      [QB_RELU_DST] = "relu_dst",
                                                      [QB_ELU_DST] = "elu_dst",
                                                      [QB_TANH_DST] = "tanh_dst",
                                                      [QB_LOGISTIC_DST] = "logistic_dst",
                                                      [QB_EXP_DST] = "exp_dst",
                                                      [QB_SQRT_DST] = "sqrt_dst",
                                                      [QB_CLIP_V2_DST] = "clip_v2_dst"};

const char *invalid_parameters_reason(qb_function f) {
    qb_algorithm base = base_algorithm(f.algorithm);
    if ((base == QB_CLIP || base == QB_CLIP_V2) && f.beta < f.alpha)
        return "clip needs beta >= alpha";
    if ((f.algorithm == QB_RELU_DST || f.algorithm == QB_ELU_DST) && f.alpha < 0)
        return "relu_dst and elu_dst need alpha >= 0";
    if (base == QB_SOFT_RELU && f.alpha == 0)
        return "soft_relu needs an alpha other than 0";
    return NULL;
}
