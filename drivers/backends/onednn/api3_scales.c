/* Scales and zero points in 3.x: their masks are attributes, and their values are arguments. */
#include "drivers/backends/onednn/kernel.h"

typedef dnnl_status_t grouped_setter(dnnl_primitive_attr_t attributes, int argument, int mask,
                                     int group_count, const int64_t *groups, dnnl_data_type_t type);

grouped_setter set_scales IF_PRESENT(dnnl_primitive_attr_set_scales);
grouped_setter set_zero_points IF_PRESENT(dnnl_primitive_attr_set_zero_points);

typedef dnnl_status_t host_setter(dnnl_primitive_attr_t attributes, int argument, int mask,
                                  int group_count, const int64_t *groups, dnnl_data_type_t type,
                                  int is_on_host);

host_setter set_host_scale IF_PRESENT(dnnl_primitive_attr_set_scales_v2);
host_setter set_host_zero_point IF_PRESENT(dnnl_primitive_attr_set_zero_points_v2);
dnnl_status_t describe_scalar(descriptor *md, dnnl_data_type_t type)
    IF_PRESENT(dnnl_memory_desc_create_host_scalar);
dnnl_status_t create_scalar(dnnl_memory_t *memory, const_descriptor md, void *value)
    IF_PRESENT(dnnl_memory_create_host_scalar);
dnnl_status_t set_scalar(dnnl_memory_t memory, const void *value)
    IF_PRESENT(dnnl_memory_set_host_scalar_value);

dnnl_status_t api_host_scalar(dnnl_memory_t *memory, const_descriptor md, void *value) {
    return *memory ? CALL_IF_PRESENT(set_scalar, *memory, value)
                   : CALL_IF_PRESENT(create_scalar, memory, md, value);
}

static dnnl_status_t set_quantizer(dnnl_primitive_attr_t attributes, const qb_tensor *t) {
    bool is_scales = t->role == QB_SCALES;
    int id = quantized_argument(t);
    dnnl_dims_t groups = {t->groups[0], t->groups[1]};
    host_setter *set_on_host = is_scales ? set_host_scale : set_host_zero_point;
    if (t->is_host_scalar)
        return CALL_IF_PRESENT(set_on_host, attributes, id, 0, 0, groups, data_type(t->type), true);
    if (!t->groups[0] && t->type == (is_scales ? QB_F32 : QB_S32))
        return is_scales ? dnnl_primitive_attr_set_scales_mask(attributes, id, t->mask)
                         : dnnl_primitive_attr_set_zero_points_mask(attributes, id, t->mask);
    grouped_setter *set = is_scales ? set_scales : set_zero_points;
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
        int id =
            (is_scales ? DNNL_ARG_ATTR_SCALES : DNNL_ARG_ATTR_ZERO_POINTS) | quantized_argument(t);
        descriptor scalar = NULL;
        if (t->is_host_scalar &&
            succeeds(k, CALL_IF_PRESENT(describe_scalar, &scalar, data_type(t->type)),
                     "a host scalar"))
            add_argument(k, t, scalar, id);
        else
            take_flat(k, t, id);
    }
}
