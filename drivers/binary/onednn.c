/* The binary driver's binding to oneDNN. */
#include "drivers/backends/onednn/descriptor.h"

#if DNNL_VERSION_MAJOR > 2
dnnl_status_t dnnl_select_primitive_desc_create(dnnl_primitive_desc_t *description,
                                                dnnl_engine_t engine, dnnl_alg_kind_t algorithm,
                                                const_descriptor src, const_descriptor src1,
                                                const_descriptor condition, const_descriptor dst,
                                                const_dnnl_primitive_attr_t attributes)
    IF_PRESENT(dnnl_binary_primitive_desc_create_v2);
#endif

/* 2.x accepts an open layout for src1, but then chooses none. So it stays row-major there. */
static descriptor take_second(kernel *k) {
    qb_tensor *t = qb_find(k->op, QB_SRC, 1);
    return DNNL_VERSION_MAJOR == 2 && is_open(t)
               ? add_argument(k, t, describe_plain(k, t), DNNL_ARG_SRC_1)
               : take(k, QB_SRC, 1, DNNL_ARG_SRC_1);
}

void describe_binary(kernel *k) {
    k->scales_sources = true;
    set_attributes(k);
    dnnl_alg_kind_t algorithm = binary_algorithm((qb_binary)take_parameter(k, "operation"));
    descriptor src = take(k, QB_SRC, 0, DNNL_ARG_SRC_0), src1 = take_second(k);
    descriptor condition = take(k, QB_SRC, 2, DNNL_ARG_SRC_2),
               dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    if (!condition)
        DESCRIBE(k, binary, algorithm, src, src1, dst);
#if DNNL_VERSION_MAJOR > 2
    else if (dnnl_select_primitive_desc_create)
        DESCRIBE(k, select, algorithm, src, src1, condition, dst);
#endif
    else
        refuse(k, "this oneDNN has no select");
}
