/* The expected values of a layer: by its driver's plain loop, and by the contraction engine. */
#include "drivers/common/layer_check.h"

#include "drivers/common/layer.h"
#include "drivers/common/post_ops.h"
#include "harness/base/hash.h"
#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "references/common/types.h"

typedef struct {
    layer_sums result;
    contraction diff_bias;
    accumulator_spec accumulator;
} prepared_layer;

static double element_at(const void *pl, qb_role tensor, int64_t index) {
    return read_element(pl, tensor, 0, 0, &plan_find(pl, tensor, 0)->tensor, index);
}

static double quantizer_at(const plan *pl, qb_role role, qb_role tensor, int64_t index,
                           double absent) {
    if (!inner_quantizer(pl, role, tensor))
        return absent;
    return read_element(pl, role, (int)tensor, absent, &plan_find(pl, tensor, 0)->tensor, index);
}

static double zero_point_at(const void *pl, qb_role tensor, int64_t index) {
    return quantizer_at(pl, QB_ZERO_POINTS, tensor, index, 0);
}

static double inner_scale_at(const void *pl, qb_role tensor, int64_t index) {
    return quantizer_at(pl, QB_SCALES, tensor, index, 1);
}

/* The scales of a factor that multiply whole sums, for part of dst. */
static void read_outer_scales(const plan *pl, qb_role tensor, chunk part, double *scales) {
    int index = inner_quantizer(pl, QB_SCALES, tensor) ? -1 : (int)tensor;
    read_optional(pl, QB_SCALES, index, 1, pl->tensors[2], part, scales);
}

double layer_reference(const plan *pl, const operand *output, int64_t index) {
    const qb_tensor *t = &output->tensor, *first = pl->tensors[0];
    layer_inputs in = {element_at, zero_point_at, inner_scale_at, pl};
    if (t->role == QB_DIFF_BIAS)
        return reference_diff_bias(&in, first->dims[0], t->dims[0],
                                   matrix_columns(first) / t->dims[0], index);
    if (t->role == QB_DST) {
        read_outer_scales(pl, QB_SRC, (chunk){index, 1}, &in.src_scale);
        read_outer_scales(pl, QB_WEIGHTS, (chunk){index, 1}, &in.weight_scale);
        in.bias = read_element(pl, QB_BIAS, 0, 0, t, index);
        in.epilogue = read_epilogue(pl, output, index);
    }
    return ((const layer_checker *)pl->checker)->reference(pl, &in, index);
}

/* diff_bias is a row of ones times diff_dst. */
static void pack_diff_bias(const plan *pl, tile_span span, tile out) {
    factor_box channels = whole_factor(pl, pl->operands, 2, ~2);
    if (span.is_right)
        pack_box(&channels, span, out);
    else
        for (int k = 0; k < span.length; k++)
            *tile_at(span, out, 0, k) = 1;
}

static double first_sum_scale(const plan *pl) {
    return pl->op.post_op_count > 0 && pl->post_ops[0]->kind == QB_POST_SUM ? pl->post_ops[0]->scale
                                                                            : 0;
}

/* An exact sum has no use for the squares. On exact data the bias and the old dst are small
 * multiples of 1/2, so only the scale of a sum post-op can give it a start that is not exact. */
static bool wants_squares(const plan *pl, const accumulator_spec *how) {
    double scale = first_sum_scale(pl);
    bool starts_exactly = fabs(scale) <= 1024 && to_multiple(scale, 0x1p-3) == scale;
    return how->sum_roundoff > UNIT_ROUNDOFF ||
           !(how->in_integers || (how->is_exact_data && starts_exactly));
}

bool layer_prepare(plan *pl, buffer_cache *memory) {
    prepared_layer *l = PREPARED(prepared_layer, pl);
    l->result = sums_of(pl);
    l->accumulator = layer_accumulator(pl, &l->result);
    contraction *sums = &l->result.sums;
    sums->wants_squares = wants_squares(pl, &l->accumulator);
    /* Scales by group can make a few terms far larger than the rest. */
    sums->has_independent_factors =
        !inner_quantizer(pl, QB_SCALES, QB_SRC) && !inner_quantizer(pl, QB_SCALES, QB_WEIGHTS);
    /* An operand's content includes its role and its dims, and so tells the directions apart. */
    uint64_t key = hash_bytes(g_str_hash(pl->op.driver), pl->op.windows, sizeof pl->op.windows);
    key = hash_bytes(key, pl->tensors[2]->dims, (size_t)pl->tensors[2]->rank * sizeof(int64_t));
    for (const operand *o = pl->operands; o < pl->operands + pl->op.tensor_count; o++)
        key = o->is_reduced ? hash_word(key, o->content) : key;
    const operand *bias = plan_find(pl, QB_DIFF_BIAS, 0);
    l->diff_bias = (contraction){
        1, 1, bias ? bias->tensor.dims[0] : 0, sums->length, pack_diff_bias, sums->wants_squares};
    return contraction_prepare(sums, pl, key, memory) &&
           (!bias || contraction_prepare(&l->diff_bias, pl, hash_word(key, QB_DIFF_BIAS), memory));
}

static contraction *contraction_of(const plan *pl, const operand *output) {
    prepared_layer *l = PREPARED(prepared_layer, pl);
    return output->tensor.role == QB_DIFF_BIAS ? &l->diff_bias : &l->result.sums;
}

void layer_prepare_slab(plan *pl, const operand *output, slab next) {
    contraction_prepare_slab(contraction_of(pl, output), pl, next);
}

static const double zeros[CHUNK];

static void expect_scaled(const plan *pl, chunk part, const dot_product *dots, const double *bias,
                          double *starts, interval *expected) {
    const prepared_layer *l = PREPARED(const prepared_layer, pl);
    double src_scales[CHUNK], weight_scales[CHUNK];
    read_outer_scales(pl, QB_SRC, part, src_scales);
    read_outer_scales(pl, QB_WEIGHTS, part, weight_scales);
    /* Beside terms that are scaled down, a start counts as that much more. */
    for (int i = 0; i < part.count && l->result.scales_early; i++) {
        double scale = fabs(src_scales[i] * weight_scales[i]);
        starts[i] /= scale > 0 ? smaller(scale, 1) : 1;
    }
    accumulator_intervals(&l->accumulator, dots, starts, part.count, expected);
    scale_and_bias_intervals(src_scales, weight_scales, bias, part.count, expected);
}

static void expect_forward(const plan *pl, const operand *dst, chunk part, const dot_product *dots,
                           interval *expected) {
    double sum_scale = first_sum_scale(pl), read_bias[CHUNK], read_old[CHUNK], starts[CHUNK];
    bool has_bias = plan_find(pl, QB_BIAS, 0), has_sum = sum_scale != 0;
    const double *bias = has_bias ? read_bias : zeros, *old = has_sum ? read_old : zeros;
    if (has_bias)
        read_optional(pl, QB_BIAS, 0, 0, &dst->tensor, part, read_bias);
    if (has_sum)
        read_optional(pl, QB_DST, 0, 0, &dst->tensor, part, read_old);
#pragma omp simd
    for (int i = 0; i < part.count; i++)
        starts[i] = fabs(bias[i]) + fabs(sum_scale * old[i]);
    if (plan_find(pl, QB_SCALES, QB_SRC) || plan_find(pl, QB_SCALES, QB_WEIGHTS)) {
        expect_scaled(pl, part, dots, bias, starts, expected);
    } else {
        accumulator_intervals(&PREPARED(const prepared_layer, pl)->accumulator, dots, starts,
                              part.count, expected);
        if (has_bias)
            bias_intervals(bias, part.count, expected);
    }
    apply_epilogue(pl, dst, part, expected);
}

/* Training in mixed precision detects an overflow by the infinities and NaNs that reach the
 * results. So they must pass through a plain sum whose inputs are not narrowed. */
static interval expect_non_finite(const plan *pl, qb_type type, double sum, bool may_be_nan) {
    const problem *p = pl->problem;
    bool is_plain = pl->op.post_op_count == 0 && pl->op.fpmath == QB_FPMATH_STRICT &&
                    !decompresses_weights(pl) && !p->scales.of[QB_SRC].given &&
                    !p->scales.of[QB_WEIGHTS].given && !p->scales.of[QB_DST].given;
    if (!is_plain || isfinite(sum) || (may_be_nan && types[type].is_integer))
        return anything();
    interval or_nan = {sum, sum > 0 ? sum : NAN, sum > 0 ? NAN : sum};
    return relied_on(pl->tensors[0]->type, type, either(may_be_nan, or_nan, exactly(sum)));
}

static void expect_specials(const plan *pl, const operand *output, chunk part,
                            const dot_product *dots, interval *expected) {
    const layer_sums *s = &PREPARED(const prepared_layer, pl)->result;
    int64_t spoiled = output == &pl->operands[2] ? s->spoiled : 1;
    for (int n = 0; n < SPECIAL_MINUS_ZERO; n++) {
        int64_t row = (s->specials.result_first + n * s->specials.result_step) / s->spoiled;
        int64_t first = row * spoiled - part.first, end = MIN(first + spoiled, part.count);
        for (int64_t i = MAX(first, 0); i < end; i++)
            expected[i] = expect_non_finite(pl, output->tensor.type, dots[i].sum, s->spreads_nans);
    }
}

void layer_expect(const plan *pl, const operand *output, chunk part, interval *expected) {
    dot_product dots[CHUNK];
    contraction_read(contraction_of(pl, output), pl, part, dots);
    if (output->tensor.role == QB_DST)
        expect_forward(pl, output, part, dots, expected);
    else
        accumulator_intervals(&PREPARED(const prepared_layer, pl)->accumulator, dots, zeros,
                              part.count, expected);
    if (pl->operands[0].specials.step > 0)
        expect_specials(pl, output, part, dots, expected);
}
