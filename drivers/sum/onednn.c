/* The sum driver's binding to oneDNN. */
#include "drivers/backends/onednn/kernel.h"

void describe_sum(kernel *k) {
    set_attributes(k);
    source_list sources;
    take_sources(k, &sources);
    descriptor dst = take(k, QB_DST, 0, DNNL_ARG_DST);
    DESCRIBE_SOLE(k, sum, dst, sources.count, k->op->scales, sources.items);
}
