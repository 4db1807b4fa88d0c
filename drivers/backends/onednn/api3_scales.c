/* Scales and zero points in 3.x: their masks are attributes, and their values are arguments. */
#include "drivers/backends/onednn/kernel.h"

typedef dnnl_status_t grouped_setter(dnnl_primitive_attr_t attributes, int argument, int mask,
                                     int group_count, const int64_t *groups, dnnl_data_type_t type);

grouped_setter set_scales IF_PRESENT(dnnl_primitive_attr_set_scales);
grouped_setter set_zero_points IF_PRESENT(dnnl_primitive_attr_set_zero_points);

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
