#include "drivers/backends/onednn/attributes.h"

static void append_post_op(kernel *k, dnnl_post_ops_t post_ops, int position) {
    static const dnnl_alg_kind_t binaries[] = {
        [QB_ADD] = dnnl_binary_add, [QB_SUB] = dnnl_binary_sub, [QB_MUL] = dnnl_binary_mul,
        [QB_DIV] = dnnl_binary_div, [QB_MIN] = dnnl_binary_min, [QB_MAX] = dnnl_binary_max,
        [QB_EQ] = dnnl_binary_eq,   [QB_NE] = dnnl_binary_ne,   [QB_LT] = dnnl_binary_lt,
        [QB_LE] = dnnl_binary_le,   [QB_GT] = dnnl_binary_gt,   [QB_GE] = dnnl_binary_ge};
    const qb_post_op *op = k->op->post_ops[position];
    int id = DNNL_ARG_ATTR_MULTIPLE_POST_OP(position);
    if (op->kind == QB_POST_SUM) {
        api_append_sum(k, post_ops, op);
    } else if (op->kind == QB_POST_ELTWISE) {
        api_append_eltwise(k, post_ops, op->function);
    } else if (op->kind == QB_POST_PRELU) {
        take(k, QB_OPERAND, position, id | DNNL_ARG_WEIGHTS);
        api_append_prelu(k, post_ops, qb_find(k->op, QB_OPERAND, position)->mask);
    } else {
        descriptor operand = take(k, QB_OPERAND, position, id | DNNL_ARG_SRC_1);
        if (is_sound(k))
            succeeds(k, dnnl_post_ops_append_binary(post_ops, binaries[op->binary], operand),
                     "the binary post-op");
    }
}

static void set_post_ops(kernel *k) {
    dnnl_post_ops_t post_ops = NULL;
    if (!succeeds(k, dnnl_post_ops_create(&post_ops), "the post-ops")) {
        dnnl_post_ops_destroy(post_ops);
        return;
    }
    for (int i = 0; i < k->op->post_op_count; i++)
        append_post_op(k, post_ops, i);
    if (k->last_post_op.alpha != 1)
        api_append_eltwise(k, post_ops, k->last_post_op);
    succeeds(k, dnnl_primitive_attr_set_post_ops(k->attributes, post_ops), "the post-ops");
    dnnl_post_ops_destroy(post_ops);
}

void set_attributes(kernel *k) {
    if (!succeeds(k, dnnl_primitive_attr_create(&k->attributes), "the attributes"))
        return;
    api_set_quantizers(k);
    api_set_modes(k);
    if (k->op->post_op_count > 0 || k->last_post_op.alpha != 1)
        set_post_ops(k);
    if (k->op->user_scratchpad)
        succeeds(k,
                 dnnl_primitive_attr_set_scratchpad_mode(k->attributes, dnnl_scratchpad_mode_user),
                 "a user scratchpad");
}

int quantized_argument(const qb_tensor *quantizer) {
    return quantizer->index == QB_SRC       ? DNNL_ARG_SRC
           : quantizer->index == QB_WEIGHTS ? DNNL_ARG_WEIGHTS
                                            : DNNL_ARG_DST;
}

int fpmath_code(qb_fpmath mode) {
    static const int codes[] = {
        [QB_FPMATH_BF16] = 1, [QB_FPMATH_F16] = 2, [QB_FPMATH_ANY] = 3, [QB_FPMATH_TF32] = 4};
    return codes[mode];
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
