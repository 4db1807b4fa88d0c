/* Gives a kernel its scales, zero points, post-ops and modes. */
#include "drivers/backends/onednn/kernel.h"

dnnl_status_t append_select(dnnl_post_ops_t post_ops, dnnl_alg_kind_t algorithm,
                            const_descriptor operand, const_descriptor condition)
    IF_PRESENT(dnnl_post_ops_append_binary_v2);

static void append_post_op(kernel *k, dnnl_post_ops_t post_ops, int position) {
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
        descriptor condition = take(k, QB_CONDITION, position, id | DNNL_ARG_SRC_2);
        dnnl_alg_kind_t algorithm = binary_algorithm(op->binary);
        if (is_ok(k))
            succeeds(k,
                     condition
                         ? CALL_IF_PRESENT(append_select, post_ops, algorithm, operand, condition)
                         : dnnl_post_ops_append_binary(post_ops, algorithm, operand),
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
