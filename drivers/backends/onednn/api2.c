/* The 2.x side of api.h, apart from scales. */
#include "drivers/backends/onednn/descriptor.h"

dnnl_status_t set_fpmath(dnnl_primitive_attr_t attributes, int mode)
    IF_PRESENT(dnnl_primitive_attr_set_fpmath_mode);
dnnl_status_t append_sum_with_zero_point(dnnl_post_ops_t post_ops, float scale, int32_t zero_point,
                                         dnnl_data_type_t type)
    IF_PRESENT(dnnl_post_ops_append_sum_v3);

static descriptor allocate(descriptor *md) { return *md = g_new0(dnnl_memory_desc_t, 1); }

dnnl_status_t api_by_tag(descriptor *md, const qb_tensor *t, const int64_t *dims,
                         dnnl_format_tag_t tag) {
    return dnnl_memory_desc_init_by_tag(allocate(md), t->rank, dims, data_type(t->type), tag);
}

dnnl_status_t api_by_unlisted_tag(descriptor *md, const qb_tensor *t, const int64_t *dims) {
    dnnl_status_t status = api_by_tag(md, t, dims, dnnl_format_tag_any);
    (*md)->format_kind = dnnl_blocked;
    dnnl_blocking_desc_t *blocking = &(*md)->format_desc.blocking;
    for (int d = 0; d < t->rank; d++) {
        if (dims[d] == DNNL_RUNTIME_DIM_VAL)
            return dnnl_unimplemented;
        (*md)->padded_dims[d] = padded_size(&t->layout, d, dims[d]);
        blocking->strides[d] = t->layout.strides[d];
    }
    blocking->inner_nblks = t->layout.block_count;
    for (int j = 0; j < t->layout.block_count; j++) {
        blocking->inner_blks[j] = t->layout.block_sizes[j];
        blocking->inner_idxs[j] = t->layout.block_dims[j];
    }
    return status;
}

dnnl_status_t api_by_strides(descriptor *md, const qb_tensor *t, const int64_t *dims) {
    return dnnl_memory_desc_init_by_strides(allocate(md), t->rank, dims, data_type(t->type),
                                            t->layout.strides);
}

dnnl_status_t api_view(descriptor *md, const_descriptor parent, const qb_tensor *t) {
    return dnnl_memory_desc_init_submemory(allocate(md), parent, t->dims, t->view_offsets);
}

void api_free(descriptor md) { g_free(md); }

bool api_layout(const_descriptor md, qb_layout *layout) {
    const dnnl_blocking_desc_t *blocking = &md->format_desc.blocking;
    if (md->format_kind != dnnl_blocked || md->extra.flags)
        return false;
    layout->offset = md->offset0;
    memcpy(layout->strides, blocking->strides, sizeof layout->strides);
    layout->block_count = blocking->inner_nblks;
    for (int j = 0; j < layout->block_count; j++) {
        layout->block_sizes[j] = blocking->inner_blks[j];
        layout->block_dims[j] = (int)blocking->inner_idxs[j];
    }
    return true;
}

void api_add_compensation(kernel *k, descriptor md, const qb_tensor *compensation) {
    (void)k;
    if (compensation->index == QB_S8S8_COMPENSATION) {
        md->extra.flags |= dnnl_memory_extra_flag_compensation_conv_s8s8;
        md->extra.compensation_mask = compensation->mask;
    } else {
        md->extra.flags |= dnnl_memory_extra_flag_compensation_conv_asymmetric_src;
        md->extra.asymm_compensation_mask = compensation->mask;
    }
}

void api_choose(kernel *k, const_dnnl_op_desc_t operation, dnnl_primitive_desc_t *result,
                int passed_over) {
    dnnl_primitive_desc_iterator_t iterator = NULL;
    if (!succeeds(k,
                  dnnl_primitive_desc_iterator_create(&iterator, operation, k->attributes,
                                                      k->library->engine, k->hint),
                  "the problem"))
        return;
    for (int i = 0; i < passed_over && is_ok(k); i++)
        if (dnnl_primitive_desc_iterator_next(iterator) != dnnl_success)
            k->status = QB_EXHAUSTED;
    if (is_ok(k))
        *result = dnnl_primitive_desc_iterator_fetch(iterator);
    dnnl_primitive_desc_iterator_destroy(iterator);
}

dnnl_alg_kind_t api_algorithm(kernel *k, qb_function f) {
    /* Headers before 2.7 do not name these. */
    enum { SOFT_RELU_V2 = 0xa0, HARDSIGMOID = 0xa1 };
    if (f.algorithm == QB_SOFT_RELU && f.alpha == -1)
        return dnnl_eltwise_logsigmoid;
    if (f.algorithm == QB_HARDSIGMOID || (f.algorithm == QB_SOFT_RELU && f.alpha != 1)) {
        if (dnnl_version()->minor < 7)
            refuse(k, "oneDNN 2 has hardsigmoid, and soft_relu with an alpha other than 1 or -1, "
                      "only from 2.7 on");
        return (dnnl_alg_kind_t)(f.algorithm == QB_HARDSIGMOID ? HARDSIGMOID : SOFT_RELU_V2);
    }
    if (f.algorithm == QB_HARDSWISH && (f.alpha != 1.0F / 6 || f.beta != 0.5F))
        refuse(k, "oneDNN 2 has hardswish only with alpha 0.16666667 and beta 0.5");
    return common_algorithm(f.algorithm);
}

void api_set_modes(kernel *k) {
    const qb_op *op = k->op;
    if (op->accumulation != QB_ACCUMULATE_STRICT || op->deterministic || op->fpmath_on_integers)
        refuse(k, "oneDNN 2 has no accumulation mode, deterministic mode or fpmath on integers");
    else if (op->fpmath != QB_FPMATH_STRICT)
        succeeds(
            k, set_fpmath ? set_fpmath(k->attributes, fpmath_code(op->fpmath)) : dnnl_unimplemented,
            "the fpmath mode");
}

void api_append_sum(kernel *k, dnnl_post_ops_t post_ops, const qb_post_op *sum) {
    float scale = sum->scale / k->sum_divisor;
    dnnl_data_type_t type = data_type(sum->type);
    dnnl_status_t status = dnnl_unimplemented;
    if (sum->type > QB_U8)
        refuse(k, "oneDNN 2 has no 8-bit floats and no 4-bit types");
    else if (sum->zero_point == 0)
        status = dnnl_post_ops_append_sum_v2(post_ops, scale, type);
    else if (append_sum_with_zero_point)
        status = append_sum_with_zero_point(post_ops, scale, sum->zero_point, type);
    succeeds(k, status, "the sum post-op");
}

void api_append_eltwise(kernel *k, dnnl_post_ops_t post_ops, qb_function f) {
    succeeds(k, dnnl_post_ops_append_eltwise(post_ops, 1, api_algorithm(k, f), f.alpha, f.beta),
             "the eltwise post-op");
}

void api_append_prelu(kernel *k, dnnl_post_ops_t post_ops, int mask) {
    (void)post_ops, (void)mask;
    refuse(k, "oneDNN 2 cannot execute a prelu post-op");
}
