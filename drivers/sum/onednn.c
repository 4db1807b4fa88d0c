/* The sum driver's binding to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

static dnnl_status_t create_description(kernel *k, const_descriptor dst, int count,
                                        const const_descriptor *sources) {
#if DNNL_VERSION_MAJOR == 2
    g_autofree dnnl_memory_desc_t *array = g_new(dnnl_memory_desc_t, (gsize)count);
    for (int i = 0; i < count; i++)
        array[i] = *sources[i];
    return dnnl_sum_primitive_desc_create(&k->description, dst, count, k->op->scales, array,
                                          k->attributes, k->library->engine);
#else
    return dnnl_sum_primitive_desc_create(&k->description, k->library->engine, dst, count,
                                          k->op->scales, sources, k->attributes);
#endif
}

void describe_sum(kernel *k) {
    set_attributes(k);
    const_descriptor sources[QB_MAX_TENSORS];
    int count = 0;
    for (; qb_find(k->op, QB_SRC, count); count++)
        sources[count] = take(k, QB_SRC, count, DNNL_ARG_MULTIPLE_SRC + count);
    descriptor dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    if (wants_first_implementation(k))
        succeeds(k, create_description(k, dst, count, sources), "the problem");
}
