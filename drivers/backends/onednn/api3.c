#include "drivers/backends/onednn/attributes.h"
#include "drivers/backends/onednn/descriptor.h"

typedef dnnl_status_t grouped_setter(dnnl_primitive_attr_t attributes, int argument, int mask,
                                     int group_count, const int64_t *groups, dnnl_data_type_t type);

grouped_setter set_scales IF_PRESENT(dnnl_primitive_attr_set_scales);
grouped_setter set_zero_points IF_PRESENT(dnnl_primitive_attr_set_zero_points);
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

#define CALL_IF_PRESENT(function, ...) ((function) ? (function)(__VA_ARGS__) : dnnl_unimplemented)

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

void api_choose(kernel *k) {
    for (int i = 0; i < k->op->implementation && is_sound(k); i++)
        if (dnnl_primitive_desc_next_impl(k->description) != dnnl_success)
            k->status = QB_EXHAUSTED;
}

dnnl_alg_kind_t api_algorithm(kernel *k, qb_function f) {
    (void)k;
    return f.algorithm == QB_HARDSIGMOID ? dnnl_eltwise_hardsigmoid : common_algorithm(f.algorithm);
}

void api_describe_sum(kernel *k, const_descriptor dst, int count, const const_descriptor *sources) {
    succeeds(k,
             dnnl_sum_primitive_desc_create(&k->description, k->library->engine, dst, count,
                                            k->op->scales, sources, k->attributes),
             "the problem");
}

static dnnl_status_t set_quantizer(dnnl_primitive_attr_t attributes, const qb_tensor *t) {
    bool is_scales = t->role == QB_SCALES;
    int id = quantized_argument(t);
    if (!t->groups[0] && t->type == (is_scales ? QB_F32 : QB_S32))
        return is_scales ? dnnl_primitive_attr_set_scales_mask(attributes, id, t->mask)
                         : dnnl_primitive_attr_set_zero_points_mask(attributes, id, t->mask);
    grouped_setter *set = is_scales ? set_scales : set_zero_points;
    dnnl_dims_t groups = {t->groups[0], t->groups[1]};
    return CALL_IF_PRESENT(set, attributes, id, t->mask, t->groups[0] ? 2 : 0, groups,
                           data_type(t->type));
}

void api_set_quantizers(kernel *k) {
    for (int i = 0; i < k->op->tensor_count; i++) {
        qb_tensor *t = k->op->tensors[i];
        if (t->role != QB_SCALES && t->role != QB_ZERO_POINTS)
            continue;
        bool is_scales = t->role == QB_SCALES;
        succeeds(k, set_quantizer(k->attributes, t), is_scales ? "the scales" : "the zero points");
        take_flat(k, t,
                  (is_scales ? DNNL_ARG_ATTR_SCALES : DNNL_ARG_ATTR_ZERO_POINTS) |
                      quantized_argument(t));
    }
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
