/* The 3.x side of api.h, apart from scales. */
#include "drivers/backends/onednn/descriptor.h"

dnnl_status_t set_fpmath(dnnl_primitive_attr_t attributes, int mode, int on_integers)
    IF_PRESENT(dnnl_primitive_attr_set_fpmath_mode_v2);
dnnl_status_t set_accumulation(dnnl_primitive_attr_t attributes, int mode)
    IF_PRESENT(dnnl_primitive_attr_set_accumulation_mode);
dnnl_status_t set_deterministic(dnnl_primitive_attr_t attributes, int value)
    IF_PRESENT(dnnl_primitive_attr_set_deterministic);
/* Exported with C linkage, though no header has it. */
dnnl_status_t create_with_string_tag(descriptor *md, int rank, const int64_t *dims,
                                     dnnl_data_type_t type, const char *tag)
    IF_PRESENT(dnnl_memory_desc_create_with_string_tag);

dnnl_status_t api_by_tag(descriptor *md, const qb_tensor *t, const int64_t *dims,
                         dnnl_format_tag_t tag) {
    return dnnl_memory_desc_create_with_tag(md, t->rank, dims, data_type(t->type), tag);
}

dnnl_status_t api_by_unlisted_tag(descriptor *md, const qb_tensor *t, const int64_t *dims) {
    return CALL_IF_PRESENT(create_with_string_tag, md, t->rank, dims, data_type(t->type), t->tag);
}

dnnl_status_t api_by_strides(descriptor *md, const qb_tensor *t, const int64_t *dims) {
    return dnnl_memory_desc_create_with_strides(md, t->rank, dims, data_type(t->type),
                                                t->layout.strides);
}

dnnl_status_t api_view(descriptor *md, const_descriptor parent, const qb_tensor *t) {
    return dnnl_memory_desc_create_submemory(md, parent, t->dims, t->view_offsets);
}

void api_free(descriptor md) { dnnl_memory_desc_destroy(md); }

bool api_layout(const_descriptor md, qb_layout *layout) {
    dnnl_format_kind_t kind = dnnl_format_kind_undef;
    const dnnl_dims_t *strides, *sizes, *dims;
    if (dnnl_memory_desc_query(md, dnnl_query_format_kind, &kind) || kind != dnnl_blocked ||
        dnnl_memory_desc_query(md, dnnl_query_submemory_offset_s64, &layout->offset) ||
        dnnl_memory_desc_query(md, dnnl_query_inner_nblks_s32, &layout->block_count) ||
        dnnl_memory_desc_query(md, dnnl_query_strides, &strides) ||
        dnnl_memory_desc_query(md, dnnl_query_inner_blks, &sizes) ||
        dnnl_memory_desc_query(md, dnnl_query_inner_idxs, &dims))
        return false;
    memcpy(layout->strides, *strides, sizeof layout->strides);
    for (int j = 0; j < layout->block_count; j++) {
        layout->block_sizes[j] = (*sizes)[j];
        layout->block_dims[j] = (int)(*dims)[j];
    }
    return true;
}

void api_add_compensation(kernel *k, descriptor md, const qb_tensor *compensation) {
    (void)md, (void)compensation;
    refuse(k, "oneDNN 3 has no public way to ask for compensation");
}

void api_choose(kernel *k, dnnl_primitive_desc_t description, int passed_over) {
    for (int i = 0; i < passed_over && is_ok(k); i++)
        if (dnnl_primitive_desc_next_impl(description) != dnnl_success)
            k->status = QB_EXHAUSTED;
}

dnnl_alg_kind_t api_algorithm(kernel *k, qb_function f) {
    (void)k;
    return f.algorithm == QB_HARDSIGMOID ? dnnl_eltwise_hardsigmoid : common_algorithm(f.algorithm);
}

void api_set_modes(kernel *k) {
    static const int accumulations[] = {[QB_ACCUMULATE_RELAXED] = 1,
                                        [QB_ACCUMULATE_ANY] = 2,
                                        [QB_ACCUMULATE_S32] = 3,
                                        [QB_ACCUMULATE_F32] = 4,
                                        [QB_ACCUMULATE_F16] = 5};
    const qb_op *op = k->op;
    int fpmath = fpmath_code(op->fpmath);
    if (op->fpmath_on_integers)
        succeeds(k, CALL_IF_PRESENT(set_fpmath, k->attributes, fpmath, true), "the fpmath mode");
    else if (op->fpmath != QB_FPMATH_STRICT)
        succeeds(k, dnnl_primitive_attr_set_fpmath_mode(k->attributes, (dnnl_fpmath_mode_t)fpmath),
                 "the fpmath mode");
    if (op->accumulation != QB_ACCUMULATE_STRICT)
        succeeds(k,
                 CALL_IF_PRESENT(set_accumulation, k->attributes, accumulations[op->accumulation]),
                 "the accumulation mode");
    if (op->deterministic)
        succeeds(k, CALL_IF_PRESENT(set_deterministic, k->attributes, true), "determinism");
}

void api_append_sum(kernel *k, dnnl_post_ops_t post_ops, const qb_post_op *sum) {
    succeeds(k,
             dnnl_post_ops_append_sum(post_ops, sum->scale, sum->zero_point, data_type(sum->type)),
             "the sum post-op");
}

void api_append_eltwise(kernel *k, dnnl_post_ops_t post_ops, qb_function f) {
    succeeds(k, dnnl_post_ops_append_eltwise(post_ops, api_algorithm(k, f), f.alpha, f.beta),
             "the eltwise post-op");
}

void api_append_prelu(kernel *k, dnnl_post_ops_t post_ops, int mask) {
    succeeds(k, dnnl_post_ops_append_prelu(post_ops, mask), "the prelu post-op");
}
