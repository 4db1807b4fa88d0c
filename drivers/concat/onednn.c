/* The concat driver's binding to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

static void set_input_scale(kernel *k, qb_tensor *scale) {
    int input = DNNL_ARG_MULTIPLE_SRC + scale->index;
#if DNNL_VERSION_MAJOR == 2
    (void)input;
    refuse(k, "oneDNN 2 has no scales for a concat");
#else
    take_flat(k, scale, DNNL_ARG_ATTR_SCALES | input);
    if (is_ok(k))
        succeeds(k, dnnl_primitive_attr_set_scales_mask(k->attributes, input, 0), "the scales");
#endif
}

void describe_concat(kernel *k) {
    set_attributes(k);
    for (int i = 0; i < k->op->tensor_count; i++)
        if (k->op->tensors[i]->role == QB_INPUT_SCALE)
            set_input_scale(k, k->op->tensors[i]);
    source_list sources;
    take_sources(k, &sources);
    descriptor dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    bool is_undefined = strcmp(qb_find(k->op, QB_DST, 0)->tag, "undef") == 0;
    int axis = (int)take_parameter(k, "axis");
    DESCRIBE_SOLE(k, concat, is_undefined ? NULL : dst, sources.count, axis, sources.items);
}
