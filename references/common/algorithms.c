/* The names of the eltwise algorithms, and the limits on their parameters. */
#include "references/common/algorithms.h"

/* In the order of qb_algorithm, which only ever grows at its end. */
const char *const algorithm_names[ALGORITHM_COUNT] = {
    "relu",     "elu",       "tanh",     "logistic",     "exp",       "sqrt",      "clip_v2",
    "clip",     "abs",       "square",   "linear",       "log",       "pow",       "swish",
    "gelu_erf", "gelu_tanh", "mish",     "round",        "soft_relu", "hardswish", "hardsigmoid",
    "relu_dst", "elu_dst",   "tanh_dst", "logistic_dst", "exp_dst",   "sqrt_dst",  "clip_v2_dst",
};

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
