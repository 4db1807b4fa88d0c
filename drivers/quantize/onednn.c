/* The quantize driver's binding to oneDNN: a reorder. */
#include "drivers/backends/onednn/descriptor.h"

static int64_t padded_entries(const qb_tensor *dst, int mask, int dim) {
    return mask >> dim & 1 ? padded_size(&dst->layout, dim, dst->dims[dim]) : 1;
}

/* oneDNN stores the compensations in dst's buffer, after the elements: first s8s8's, then the zero
 * point's. Each is row-major over the masked dims, padded as in dst. */
static void copy_out_compensation(const kernel *k) {
    const qb_tensor *dst = qb_find(k->op, QB_DST, 0);
    const int32_t *array = (const int32_t *)dst->data + (span_in_bytes(dst, &dst->layout) + 3) / 4;
    for (int kind = QB_S8S8_COMPENSATION; kind <= QB_ZERO_POINT_COMPENSATION; kind++) {
        const qb_tensor *t = qb_find(k->op, QB_COMPENSATION, kind);
        if (!t || qb_element_count(dst) == 0)
            continue;
        int64_t entries = 1;
        for (int d = 0; d < t->rank; d++)
            entries *= padded_entries(dst, t->mask, d);
        for (int64_t i = 0, count = qb_element_count(t); i < count; i++) {
            int64_t place = 0, stride = 1, rest = i;
            for (int d = t->rank - 1; d >= 0; d--) {
                place += rest % t->dims[d] * stride;
                rest /= t->dims[d];
                stride *= padded_entries(dst, t->mask, d);
            }
            ((int32_t *)t->data)[i] = array[place];
        }
        array += entries;
    }
}

static void take_compensation(kernel *k, qb_compensation kind, descriptor dst) {
    const qb_tensor *t = qb_find(k->op, QB_COMPENSATION, (int)kind);
    if (!t || !is_ok(k))
        return;
    if (qb_find(k->op, QB_DST, 0)->is_view)
        refuse(k, "a view has no room for compensation");
    const qb_tensor *first = qb_find(k->op, QB_COMPENSATION, QB_S8S8_COMPENSATION);
    if (first && first->mask != t->mask)
        refuse(k, "oneDNN sizes both kinds of compensation by one mask");
    api_add_compensation(k, dst, t);
    k->tensors_used++;
    k->after_execute = copy_out_compensation;
}

static void describe_reorder(kernel *k, const_descriptor src, const_descriptor dst) {
    dnnl_engine_t engine = k->library->engine;
    if (wants_first_implementation(k))
        succeeds(k,
                 dnnl_reorder_primitive_desc_create(&k->description, src, engine, dst, engine,
                                                    k->attributes),
                 "the problem");
}

void describe_quantize(kernel *k) {
    set_attributes(k);
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_FROM), dst = take(k, QB_DST, 0, DNNL_ARG_TO);
    take_compensation(k, QB_S8S8_COMPENSATION, dst);
    take_compensation(k, QB_ZERO_POINT_COMPENSATION, dst);
    int runtime_mask = (int)take_parameter(k, "runtime-dim-mask");
    if (!runtime_mask) {
        describe_reorder(k, src, dst);
        return;
    }
    if (k->after_execute)
        refuse(k, "compensation needs all dimensions at creation");
    descriptor runtime_src = describe_tensor(k, qb_find(k->op, QB_SRC, 0), runtime_mask);
    descriptor runtime_dst = describe_tensor(k, qb_find(k->op, QB_DST, 0), runtime_mask);
    describe_reorder(k, runtime_src, runtime_dst);
    api_free(runtime_src);
    api_free(runtime_dst);
}
