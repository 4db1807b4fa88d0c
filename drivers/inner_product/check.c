/* The sums of an inner product, for the checker that all layers share. */
#include "drivers/common/layer.h"
#include "drivers/common/layer_check.h"
#include "drivers/inner_product/sizes.h"
#include "harness/data/elements.h"
#include "references/inner_product.h"

static double reference_element(const plan *pl, const layer_inputs *in, int64_t index) {
    const ip_sizes *sizes = SIZES_OF(ip_sizes, pl->problem);
    inner_product_sizes s = {sizes->src.dims[0], 1, sizes->oc};
    for (int d = 1; d < sizes->src.rank; d++)
        s.ic *= sizes->src.dims[d];
    if (pl->op.direction == QB_BACKWARD_WEIGHTS)
        return reference_inner_product_diff_weights(in, s, index / s.ic, index % s.ic);
    if (pl->op.direction == QB_BACKWARD_DATA)
        return reference_inner_product_diff_src(in, s, index / s.ic, index % s.ic);
    return reference_inner_product(in, s, index / s.oc, index % s.oc);
}

/* A factor is transposed if the sum runs along its first dim. */
static void pack_factor(const plan *pl, tile_span span, tile out) {
    bool transposed = pl->op.direction >= (span.is_right ? QB_BACKWARD_DATA : QB_BACKWARD_WEIGHTS);
    factor_box box =
        whole_factor(pl, &pl->operands[span.is_right], transposed ? LATER_DIMS : FIRST_DIM,
                     transposed ? FIRST_DIM : LATER_DIMS);
    pack_box(&box, span, out);
}

static layer_sums describe(const plan *pl) {
    const qb_tensor *left = pl->tensors[0], *result = pl->tensors[2];
    bool transposed = pl->op.direction == QB_BACKWARD_WEIGHTS;
    int64_t rows = result->dims[0], length = transposed ? left->dims[0] : matrix_columns(left);
    layer_sums s = {{1, rows, matrix_columns(result), length, pack_factor},
                    .scales_early = decompresses_weights(pl)};
    row_specials(pl, rows, transposed ? 1 : length, length / 2 * (transposed ? rows : 1), &s);
    return s;
}

const layer_checker inner_product_checker = {LAYER_CHECKER, describe, reference_element};
