/* A oneDNN 3.x with a fault: it replaces a few functions of the library that it is linked to.
 * Unlike tests/backends/faulty, it is a library for --onednn, so it tests how qbench treats those.
 * $WRAPPER_VERSION, such as 3.14.0, is the version to report. $WRAPPER_FAULT is one of:
 *
 *   refuses-sse41      the ISA cannot be capped at sse41
 *   declines-eltwise   no forward eltwise is implemented
 *   declines-tanh      tanh alone is not
 *   wrong-alpha        eltwise's alpha is 0.001 too large
 *   key-lacks-alpha    the key of the primitive cache lacks alpha
 *
 * executions.c lists the faults of an execution. */
#include "wrapper.h"

const dnnl_version_t *dnnl_version(void) {
    static dnnl_version_t version;
    version = *REAL(dnnl_version)();
    char *text = getenv("WRAPPER_VERSION");
    int *parts[] = {&version.major, &version.minor, &version.patch};
    for (int i = 0; text && i < 3; i++)
        *parts[i] = (int)strtol(text + (i > 0), &text, 10);
    return &version;
}

dnnl_status_t dnnl_set_max_cpu_isa(dnnl_cpu_isa_t isa) {
    return has_fault("refuses-sse41") && isa == dnnl_cpu_isa_sse41
               ? dnnl_invalid_arguments
               : REAL(dnnl_set_max_cpu_isa)(isa);
}

/* A cache whose key lacks alpha gives each problem the kernel of the first. */
static float cached_alpha(float alpha) {
    static float first;
    static bool has_first;
    int capacity = 0;
    dnnl_get_primitive_cache_capacity(&capacity);
    first = has_first && capacity > 0 ? first : alpha;
    has_first = true;
    return first;
}

dnnl_status_t dnnl_eltwise_forward_primitive_desc_create(
    dnnl_primitive_desc_t *primitive_desc, dnnl_engine_t engine, dnnl_prop_kind_t prop_kind,
    dnnl_alg_kind_t alg_kind, const_dnnl_memory_desc_t src_desc, const_dnnl_memory_desc_t dst_desc,
    float alpha, float beta, const_dnnl_primitive_attr_t attr) {
    if (has_fault("declines-eltwise") ||
        (has_fault("declines-tanh") && alg_kind == dnnl_eltwise_tanh))
        return dnnl_unimplemented;
    if (has_fault("key-lacks-alpha"))
        alpha = cached_alpha(alpha);
    if (has_fault("wrong-alpha"))
        alpha += 0.001F;
    return REAL(dnnl_eltwise_forward_primitive_desc_create)(
        primitive_desc, engine, prop_kind, alg_kind, src_desc, dst_desc, alpha, beta, attr);
}
