/* The expected values of an inner product: by the plain loops, and by the contraction engine. */
#include "drivers/common/contraction.h"
#include "drivers/common/post_ops.h"
#include "drivers/inner_product/inner_product.h"
#include "harness/base/hash.h"
#include "harness/data/elements.h"
#include "harness/data/special_values.h"

static double element_at(const void *pl, qb_role tensor, int64_t row, int64_t column) {
    const qb_tensor *t = &plan_find(pl, tensor, 0)->tensor;
    return read_element(pl, tensor, 0, 0, t, row * matrix_columns(t) + column);
}

static double zero_point_at(const void *pl, qb_role tensor, int64_t row, int64_t column) {
    const qb_tensor *t = &plan_find(pl, tensor, 0)->tensor;
    return read_element(pl, QB_ZERO_POINTS, (int)tensor, 0, t, row * matrix_columns(t) + column);
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    const qb_tensor *t = &output->tensor, *left = pl->tensors[0];
    int64_t row = index / matrix_columns(t), column = index % matrix_columns(t);
    inner_product_inputs in = {
        .mb = left->dims[0], .at = element_at, .zero_point = zero_point_at, .tensors = pl};
    if (t->role == QB_DIFF_BIAS)
        return reference_inner_product_diff_bias(&in, index);
    if (t->role == QB_DIFF_WEIGHTS)
        return reference_inner_product_diff_weights(&in, row, column);
    in.oc = pl->tensors[1]->dims[0];
    if (t->role == QB_DIFF_SRC)
        return reference_inner_product_diff_src(&in, row, column);
    in.ic = matrix_columns(left);
    in.src_scale = read_element(pl, QB_SCALES, QB_SRC, 1, t, index);
    in.weight_scale = read_element(pl, QB_SCALES, QB_WEIGHTS, 1, t, index);
    in.bias = read_element(pl, QB_BIAS, 0, 0, t, index);
    in.epilogue = read_epilogue(pl, output, index);
    return reference_inner_product(&in, row, column);
}

static const operand *zero_points_of(const plan *pl, bool is_right) {
    return plan_find(pl, QB_ZERO_POINTS, is_right ? QB_WEIGHTS : QB_SRC);
}

/* A factor is transposed if the sum runs along its first dim. */
static void pack_factor(const plan *pl, tile_span span, tile *out) {
    bool transposed = pl->op.direction >= (span.is_right ? QB_BACKWARD_DATA : QB_BACKWARD_WEIGHTS);
    pack_tensor(&pl->operands[span.is_right], zero_points_of(pl, span.is_right), transposed, span,
                out);
}

static bool prepare_inner_product(plan *pl, buffer_cache *memory) {
    const qb_tensor *result = pl->tensors[2];
    contraction *c = PREPARED(contraction, pl);
    *c = (contraction){1, result->dims[0], matrix_columns(result),
                       inner_product_accumulator(pl).length, pack_factor};
    /* A factor's content includes its role and its dims, and so tells the directions apart. */
    uint64_t key = 0;
    for (int side = 0; side < 2; side++) {
        const operand *zero_points = zero_points_of(pl, side);
        key = hash_word(hash_word(key, pl->operands[side].content),
                        zero_points ? zero_points->content : 0);
    }
    return contraction_prepare(c, pl, key, memory);
}

static void prepare_slab(plan *pl, const operand *output, slab next) {
    if (output->tensor.role != QB_DIFF_BIAS)
        contraction_prepare_slab(PREPARED(contraction, pl), pl, next);
}

/* The sums down part of the columns of diff_dst. */
static void sum_columns(const operand *diff_dst, chunk part, dot_product *dots) {
    const qb_tensor *t = &diff_dst->tensor;
    memset(dots, 0, (size_t)part.count * sizeof *dots);
    for (int64_t row = 0; row < t->dims[0]; row++) {
        double values[CHUNK];
        read_initial(diff_dst, t, (chunk){row * t->dims[1] + part.first, part.count}, values);
        for (int i = 0; i < part.count; i++)
            dots[i] =
                (dot_product){dots[i].sum + values[i], dots[i].squares + values[i] * values[i]};
    }
}

static void expect_forward(const plan *pl, const operand *dst, chunk part, const dot_product *dots,
                           const accumulator_spec *how, interval *expected) {
    double bias[CHUNK], old[CHUNK], src_scales[CHUNK], weight_scales[CHUNK], starts[CHUNK];
    read_optional(pl, QB_BIAS, 0, 0, &dst->tensor, part, bias);
    read_optional(pl, QB_DST, 0, 0, &dst->tensor, part, old);
    read_optional(pl, QB_SCALES, QB_SRC, 1, &dst->tensor, part, src_scales);
    read_optional(pl, QB_SCALES, QB_WEIGHTS, 1, &dst->tensor, part, weight_scales);
    bool starts_with_sum = pl->op.post_op_count > 0 && pl->post_ops[0]->kind == QB_POST_SUM;
    double sum_scale = starts_with_sum ? pl->post_ops[0]->scale : 0;
    for (int i = 0; i < part.count; i++)
        starts[i] = fabs(bias[i]) + fabs(sum_scale * old[i]);
    accumulator_intervals(how, dots, starts, part.count, expected);
    scale_and_bias_intervals(src_scales, weight_scales, bias, part.count, expected);
    apply_epilogue(pl, dst, part, expected);
}

/* Training in mixed precision detects an overflow by the infinities and NaNs that reach the
 * results. So they must pass through a plain sum whose inputs are not narrowed. */
static void expect_non_finite(const plan *pl, const operand *output, int count,
                              const dot_product *dots, interval *expected) {
    bool is_plain = pl->op.post_op_count == 0 && pl->op.fpmath == QB_FPMATH_STRICT &&
                    !pl->problem->scales.of[QB_SRC].given &&
                    !pl->problem->scales.of[QB_WEIGHTS].given &&
                    !pl->problem->scales.of[QB_DST].given;
    for (int i = 0; i < count; i++)
        if (!isfinite(dots[i].sum))
            expected[i] = is_plain ? relied_on(pl->tensors[0]->type, output->tensor.type,
                                               exactly(dots[i].sum))
                                   : anything();
}

static void expect_inner_product(const plan *pl, const operand *output, chunk part,
                                 interval *expected) {
    static const double from_zero[CHUNK];
    accumulator_spec how = inner_product_accumulator(pl);
    dot_product dots[CHUNK];
    if (output->tensor.role == QB_DIFF_BIAS)
        sum_columns(pl->operands, part, dots);
    else
        contraction_read(PREPARED(const contraction, pl), pl, part, dots);
    if (output->tensor.role == QB_DST)
        expect_forward(pl, output, part, dots, &how, expected);
    else
        accumulator_intervals(&how, dots, from_zero, part.count, expected);
    if (pl->operands[0].specials.step > 0)
        expect_non_finite(pl, output, part.count, dots, expected);
}

const checker inner_product_checker = {.fill_spec = inner_product_fill_spec,
                                       .prepare = prepare_inner_product,
                                       .prepare_slab = prepare_slab,
                                       .expect = expect_inner_product,
                                       .reference = reference_element,
                                       .extra_memory = contraction_memory};
