/* Gives a kernel its scales, zero points, post-ops and modes. */
#include "drivers/backends/onednn/kernel.h"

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
        if (is_ok(k))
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
