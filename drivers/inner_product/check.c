/* The expected values of an inner product. */
#include "drivers/common/post_ops.h"
#include "drivers/inner_product/data.h"
#include "harness/data/elements.h"

typedef struct {
    product dots;
    reduction how;
} prepared_product;

static bool prepare_inner_product(plan *pl, buffer_cache *memory) {
    prepared_product *prepared = PREPARED(prepared_product, pl);
    qb_direction pass = pl->op.direction;
    matrix left = {&pl->operands[0], plan_find(pl, QB_ZERO_POINTS, QB_SRC),
                   pass == QB_BACKWARD_WEIGHTS};
    matrix right = {&pl->operands[1], plan_find(pl, QB_ZERO_POINTS, QB_WEIGHTS),
                    pass >= QB_BACKWARD_DATA};
    prepared->how = product_reduction(pl);
    return product_prepare(&prepared->dots, left, right, memory);
}

static void expect_forward(const plan *pl, const operand *dst, chunk part, const dot_product *dots,
                           interval *expected) {
    const reduction *how = &(PREPARED(const prepared_product, pl))->how;
    double bias[CHUNK], old[CHUNK], scales[QB_WEIGHTS + 1][CHUNK], sum_scale = 0;
    read_optional(pl, QB_BIAS, 0, 0, &dst->tensor, part, bias);
    read_optional(pl, QB_DST, 0, 0, &dst->tensor, part, old);
    for (int tensor = QB_SRC; tensor <= QB_WEIGHTS; tensor++)
        read_optional(pl, QB_SCALES, tensor, 1, &dst->tensor, part, scales[tensor]);
    if (pl->op.post_op_count > 0 && pl->post_ops[0]->kind == QB_POST_SUM)
        sum_scale = pl->post_ops[0]->scale;
    double starts[CHUNK];
    for (int i = 0; i < part.count; i++)
        starts[i] = fabs(bias[i]) + fabs(sum_scale * old[i]);
    accumulator_intervals(how, dots, starts, part.count, expected);
    scale_and_bias_intervals(scales[QB_SRC], scales[QB_WEIGHTS], bias, part.count, expected);
    apply_epilogue(pl, dst, part, expected);
}

static void expect_inner_product(const plan *pl, const operand *output, chunk part,
                                 interval *expected) {
    const prepared_product *prepared = PREPARED(const prepared_product, pl);
    static const double from_zero[CHUNK];
    dot_product dots[CHUNK];
    if (output->tensor.role == QB_DIFF_BIAS)
        column_sums(pl->operands, part, dots);
    else
        product_read(&prepared->dots, part, dots);
    if (output->tensor.role == QB_DST)
        expect_forward(pl, output, part, dots, expected);
    else
        accumulator_intervals(&prepared->how, dots, from_zero, part.count, expected);
}

const checker inner_product_checker = {.fill_spec = product_fill_spec,
                                       .prepare = prepare_inner_product,
                                       .expect = expect_inner_product,
                                       .extra_memory = contraction_memory};
