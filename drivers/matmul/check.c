/* The sums of a matmul, for the checker that all layers share. */
#include "drivers/common/layer.h"
#include "drivers/common/layer_check.h"
#include "harness/data/elements.h"
#include "references/common/types.h"
#include "references/matmul.h"

static double reference_element(const plan *pl, const layer_inputs *in, int64_t index) {
    int64_t at[QB_MAX_RANK];
    coordinates_of(pl->tensors[2], index, at);
    return reference_matmul(
        in, (matmul_dims){pl->tensors[0]->rank, pl->tensors[0]->dims, pl->tensors[1]->dims}, at);
}

/* The first of dst's dims whose elements count as rows. If all matrices of src meet the same
 * weights, they are one tall matrix, and the weights are packed far less often. */
static int first_row_dim(const plan *pl) {
    const qb_tensor *weights = pl->tensors[1];
    int dim = weights->rank - 2;
    while (dim > 0 && weights->dims[dim - 1] == 1)
        dim--;
    return dim;
}

static void pack_factor(const plan *pl, tile_span span, tile out) {
    const qb_tensor *dst = pl->tensors[2];
    const operand *source = &pl->operands[span.is_right];
    int last = 1 << (dst->rank - 1), first_row = first_row_dim(pl);
    factor_box box = span.is_right ? whole_factor(pl, source, last, last / 2)
                                   : whole_factor(pl, source, last - (1 << first_row), last);
    int64_t batch = span.batch;
    for (int d = first_row - 1; d >= 0; batch /= dst->dims[d--])
        box.origin[d] = source->tensor.dims[d] == 1 ? 0 : batch % dst->dims[d];
    pack_box(&box, span, out);
}

static bool has_grouped_zero_points(const plan *pl, qb_role tensor) {
    const qb_tensor *t = qb_find(&pl->op, QB_ZERO_POINTS, (int)tensor);
    return t && t->groups[0] && t->dims[t->rank - (tensor == QB_SRC ? 1 : 2)] > 1;
}

/* An integer sum is whole before it is scaled, unless groups along K cut it into parts. */
static bool scales_early(const plan *pl) {
    return !types[pl->tensors[0]->type].is_integer || has_grouped_zero_points(pl, QB_SRC) ||
           has_grouped_zero_points(pl, QB_WEIGHTS);
}

static layer_sums describe(const plan *pl) {
    const qb_tensor *src = pl->tensors[0], *dst = pl->tensors[2];
    int last = dst->rank - 1;
    layer_sums s = {{1, 1, dst->dims[last], src->dims[last], pack_factor},
                    .scales_early = scales_early(pl)};
    for (int d = 0; d < last; d++)
        *(d < first_row_dim(pl) ? &s.sums.batches : &s.sums.rows) *= dst->dims[d];
    int64_t rows = s.sums.batches * s.sums.rows, length = s.sums.length;
    /* A row of a src that is broadcast leads to several rows of dst. */
    if (qb_element_count(src) == rows * length)
        row_specials(pl, rows, length, length / 2, &s);
    return s;
}

const layer_checker matmul_checker = {LAYER_CHECKER, describe, reference_element};
