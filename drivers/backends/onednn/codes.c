/* oneDNN's codes for qbench's types, algorithms and modes. */
#include "drivers/backends/onednn/api.h"

#include <glib.h>

dnnl_data_type_t data_type(qb_type type) {
    /* Numbers stand for the types that older headers do not name. */
    static const int codes[] = {
        [QB_F32] = dnnl_f32, [QB_BF16] = dnnl_bf16, [QB_F16] = dnnl_f16, [QB_S32] = dnnl_s32,
        [QB_S8] = dnnl_s8,   [QB_U8] = dnnl_u8,     [QB_F64] = 7,        [QB_F8_E5M2] = 9,
        [QB_F8_E4M3] = 10,   [QB_S4] = 11,          [QB_U4] = 12,        [QB_E8M0] = 13,
        [QB_F4_E2M1] = 14,   [QB_F4_E3M0] = 15};
    return type < G_N_ELEMENTS(codes) ? (dnnl_data_type_t)codes[type] : dnnl_data_type_undef;
}

int quantized_argument(const qb_tensor *quantizer) {
    static const int arguments[] = {[QB_SRC] = DNNL_ARG_SRC,
                                    [QB_WEIGHTS] = DNNL_ARG_WEIGHTS,
                                    [QB_DST] = DNNL_ARG_DST,
                                    [QB_SRC1] = DNNL_ARG_SRC_1};
    return arguments[quantizer->index];
}

int fpmath_code(qb_fpmath mode) {
    static const int codes[] = {
        [QB_FPMATH_BF16] = 1, [QB_FPMATH_F16] = 2, [QB_FPMATH_ANY] = 3, [QB_FPMATH_TF32] = 4};
    return codes[mode];
}

dnnl_alg_kind_t binary_algorithm(qb_binary op) {
    enum { SELECT = 0x1fffc }; /* older headers do not name it */
    static const dnnl_alg_kind_t binaries[] = {
        [QB_ADD] = dnnl_binary_add, [QB_SUB] = dnnl_binary_sub, [QB_MUL] = dnnl_binary_mul,
        [QB_DIV] = dnnl_binary_div, [QB_MIN] = dnnl_binary_min, [QB_MAX] = dnnl_binary_max,
        [QB_EQ] = dnnl_binary_eq,   [QB_NE] = dnnl_binary_ne,   [QB_LT] = dnnl_binary_lt,
        [QB_LE] = dnnl_binary_le,   [QB_GT] = dnnl_binary_gt,   [QB_GE] = dnnl_binary_ge};
    return op == QB_SELECT ? (dnnl_alg_kind_t)SELECT : binaries[op];
}

dnnl_alg_kind_t common_algorithm(qb_algorithm algorithm) {
    static const dnnl_alg_kind_t kinds[] = {
        [QB_RELU] = dnnl_eltwise_relu,
        [QB_ELU] = dnnl_eltwise_elu,
        [QB_TANH] = dnnl_eltwise_tanh,
        [QB_LOGISTIC] = dnnl_eltwise_logistic,
        [QB_EXP] = dnnl_eltwise_exp,
        [QB_SQRT] = dnnl_eltwise_sqrt,
        [QB_CLIP_V2] = dnnl_eltwise_clip_v2,
        [QB_CLIP] = dnnl_eltwise_clip,
        [QB_ABS] = dnnl_eltwise_abs,
        [QB_SQUARE] = dnnl_eltwise_square,
        [QB_LINEAR] = dnnl_eltwise_linear,
        [QB_LOG] = dnnl_eltwise_log,
        [QB_POW] = dnnl_eltwise_pow,
        [QB_SWISH] = dnnl_eltwise_swish,
        [QB_GELU_ERF] = dnnl_eltwise_gelu_erf,
        [QB_GELU_TANH] = dnnl_eltwise_gelu_tanh,
        [QB_MISH] = dnnl_eltwise_mish,
        [QB_ROUND] = dnnl_eltwise_round,
        [QB_SOFT_RELU] = dnnl_eltwise_soft_relu,
        [QB_HARDSWISH] = dnnl_eltwise_hardswish,
        [QB_RELU_DST] = dnnl_eltwise_relu_use_dst_for_bwd,
        [QB_ELU_DST] = dnnl_eltwise_elu_use_dst_for_bwd,
        [QB_TANH_DST] = dnnl_eltwise_tanh_use_dst_for_bwd,
        [QB_LOGISTIC_DST] = dnnl_eltwise_logistic_use_dst_for_bwd,
        [QB_EXP_DST] = dnnl_eltwise_exp_use_dst_for_bwd,
        [QB_SQRT_DST] = dnnl_eltwise_sqrt_use_dst_for_bwd,
        [QB_CLIP_V2_DST] = dnnl_eltwise_clip_v2_use_dst_for_bwd};
    return algorithm < G_N_ELEMENTS(kinds) ? kinds[algorithm] : dnnl_alg_kind_undef;
}
