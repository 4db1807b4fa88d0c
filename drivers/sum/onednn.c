#include "drivers/backends/onednn/kernel.h"

void describe_sum(kernel *k) {
    const_descriptor sources[QB_MAX_TENSORS];
    int count = 0;
    for (; qb_find(k->op, QB_SRC, count); count++)
        sources[count] = take(k, QB_SRC, count, DNNL_ARG_MULTIPLE_SRC + count);
    descriptor dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    if (wants_first_implementation(k))
        api_describe_sum(k, dst, count, sources);
}
