/* The formulas of the inner product. Their error bound is in dot_product.c. */
#include "references/inner_product.h"

#define SRC(n, c) reference_factor(in, QB_SRC, (n)*s.ic + (c))
#define WEIGHTS(o, c) reference_factor(in, QB_WEIGHTS, (o)*s.ic + (c))
#define DIFF_DST(n, o) reference_factor(in, QB_DIFF_DST, (n)*s.oc + (o))

double reference_inner_product(const layer_inputs *in, inner_product_sizes s, int64_t n,
                               int64_t oc) {
    double sum = 0;
    for (int64_t ic = 0; ic < s.ic; ic++)
        sum += SRC(n, ic) * WEIGHTS(oc, ic);
    return reference_dst(in, sum);
}

double reference_inner_product_diff_src(const layer_inputs *in, inner_product_sizes s, int64_t n,
                                        int64_t ic) {
    double sum = 0;
    for (int64_t oc = 0; oc < s.oc; oc++)
        sum += DIFF_DST(n, oc) * WEIGHTS(oc, ic);
    return sum;
}

double reference_inner_product_diff_weights(const layer_inputs *in, inner_product_sizes s,
                                            int64_t oc, int64_t ic) {
    double sum = 0;
    for (int64_t n = 0; n < s.mb; n++)
        sum += DIFF_DST(n, oc) * SRC(n, ic);
    return sum;
}
