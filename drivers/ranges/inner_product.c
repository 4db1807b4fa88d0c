/* The quantized fully connected layer, stated in ranges: its plan, data and expected values. */
#include "drivers/common/packing.h"
#include "drivers/ranges/ranges.h"
#include "harness/base/hash.h"
#include "harness/data/elements.h"
#include "references/common/types.h"
#include "references/post_ops.h"

/* f32 weights are quantized by the operator, and one that is near a tie has two right s8 values. It
 * counts as their middle, with an uncertainty of one half. */
typedef struct {
    contraction sums;          /* of src times the weights */
    contraction uncertainties; /* of |src| times the uncertainty of the weights */
    factor *channel_steps;     /* this and the rest are only for f32 weights */
    int16_t *doubled_weights;  /* the lower right value plus the higher: odd if they differ */
} prepared_layer;

static bool is_per_channel(const plan *pl) { return pl->tensors[1]->type == QB_F32; }

static qb_type bias_type(const plan *pl) {
    const operand *bias = plan_find(pl, QB_BIAS, 0);
    return bias ? bias->tensor.type : QB_NO_TYPE;
}

static double stated_accumulator_step(const plan *pl) {
    return stated_step(pl, QB_SRC_RANGE, pl->tensors[0]->type) *
           stated_step(pl, QB_WEIGHTS_RANGE, QB_S8);
}

static const char *invalid_reason(const plan *pl) {
    qb_type weights = pl->tensors[1]->type, dst = pl->tensors[2]->type, bias = bias_type(pl);
    if (pl->op.direction >= QB_BACKWARD_DATA)
        return "ranges have no backward pass";
    if (!is_int8(pl->tensors[0]->type) || (weights != QB_S8 && weights != QB_F32) ||
        (!is_int8(dst) && dst != QB_S32 && dst != QB_F32 && dst != QB_BF16))
        return "ranges take s8 or u8 data and s8 or f32 weights, into s8, u8, s32, f32 or bf16";
    if (bias && bias != weights)
        return "with ranges, the bias has the type of the weights";
    if (dst == QB_S32 && is_per_channel(pl))
        return "an s32 dst has no one range if the weights have a range for each channel";
    if (bias == QB_S8 &&
        128 * stated_step(pl, QB_BIAS_RANGE, bias) / stated_accumulator_step(pl) > 0x1p30)
        return "the range of the bias would overflow the s32 accumulator";
    for (int i = 0; i < pl->op.post_op_count; i++) {
        const qb_post_op *op = pl->post_ops[i];
        if (op->zero_point)
            return "ranges leave no room for zero points";
        if (dst == QB_S32 && op->kind == QB_POST_ELTWISE && op->function.algorithm != QB_RELU)
            return "with ranges, an s32 dst takes no eltwise post-op but relu";
    }
    if (pl->op.accumulation != QB_ACCUMULATE_STRICT)
        return "with ranges, the accumulation is strict";
    return NULL;
}

static void plan_operator(plan *pl) {
    if (invalid_reason(pl))
        plan_reject(pl, PLAN_INVALID, "%s", invalid_reason(pl));
    qb_type old = pl->operands[2].initial_type;
    plan_ranges(pl, (range_source[RANGE_COUNT]){
                        [QB_SRC_RANGE] = RANGE_GIVEN,
                        [QB_WEIGHTS_RANGE] = is_per_channel(pl) ? RANGE_PER_CHANNEL : RANGE_GIVEN,
                        [QB_BIAS_RANGE] = bias_type(pl) == QB_S8 ? RANGE_GIVEN : NO_RANGE,
                        [QB_SUM_RANGE] = types[old].is_integer ? RANGE_GIVEN : NO_RANGE,
                        [QB_DST_RANGE] = is_int8(pl->tensors[2]->type) ? RANGE_GIVEN : NO_RANGE});
}

/* Without VNNI two neighbouring products may saturate in 16 bits, and quantized weights span all of
 * s8. So src is narrowed: it is safe within 128 of its lowest value, which the kernels make 0. */
static fill_spec choose_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    if (o->tensor.role == QB_RANGE)
        return range_fill_spec(pl, o, kind);
    qb_type type = o->initial_type;
    bool narrows = pl->int8_pairs_saturate || kind == DATA_ORDINARY;
    bool narrows_weights = kind == DATA_FULL_RANGE && !is_per_channel(pl);
    if (narrows && o->tensor.role == (narrows_weights ? QB_WEIGHTS : QB_SRC))
        return narrows_weights ? fill_uniform(type, -64, 63)
                               : fill_uniform(type, types[type].lowest, types[type].lowest + 127);
    double size = is_int8(type) ? INFINITY : 1;
    if (type == QB_S32)
        size = 0x1p16 * stated_accumulator_step(pl) / stated_step(pl, QB_SUM_RANGE, type);
    return fill_uniform(type, -size, size);
}

static void quantize_channel(const plan *pl, const prepared_layer *layer, int64_t channel) {
    const operand *weights = &pl->operands[1];
    int64_t length = layer->sums.length;
    double radius = 0, values[CHUNK];
    for (int64_t k = 0; k < length; k += CHUNK) {
        chunk part = {channel * length + k, (int)MIN(CHUNK, length - k)};
        read_initial(weights, &weights->tensor, part, values);
        for (int i = 0; i < part.count; i++)
            radius = larger(radius, fabs(values[i]));
    }
    factor step = layer->channel_steps[channel] =
        channel_step(radius, read_element(pl, QB_BIAS, 0, 0, pl->tensors[2], channel),
                     given_step(pl, QB_SRC_RANGE, pl->tensors[0]->type), convention_of(pl));
    for (int64_t k = 0; k < length; k += CHUNK) {
        chunk part = {channel * length + k, (int)MIN(CHUNK, length - k)};
        read_initial(weights, &weights->tensor, part, values);
        for (int i = 0; i < part.count; i++) {
            interval q = quantized_weight(values[i], step);
            layer->doubled_weights[part.first + i] = (int16_t)(q.low + q.high);
        }
    }
}

/* The s8 weight at an index, or the middle of its two right values. */
static double weight_at(const plan *pl, int64_t index) {
    return is_per_channel(pl) ? PREPARED(const prepared_layer, pl)->doubled_weights[index] / 2.0
                              : read_element(pl, QB_WEIGHTS, 0, 0, pl->tensors[1], index);
}

static void pack_values(const plan *pl, tile_span span, tile out) {
    int64_t length = matrix_columns(pl->tensors[1]);
    factor_box box = whole_factor(pl, &pl->operands[span.is_right], FIRST_DIM, LATER_DIMS);
    if (!span.is_right || !is_per_channel(pl))
        pack_box(&box, span, out);
    else
        for (int i = 0; i < span.count; i++)
            for (int k = 0; k < span.length; k++)
                *tile_at(span, out, i, k) =
                    weight_at(pl, (span.first + i) * length + span.first_k + k);
}

/* A quantized weight is a whole number unless it is the middle of two. */
static void pack_uncertainties(const plan *pl, tile_span span, tile out) {
    pack_values(pl, span, out);
    for (int k = 0; k < span.length; k++)
        for (int i = 0; i < span.count; i++) {
            double *x = tile_at(span, out, i, k);
            *x = fabs(*x - (span.is_right ? (int)*x : 0));
        }
}

static double quantized_weights_size(const plan *pl) {
    const qb_tensor *t = pl->tensors[1];
    return sizeof(factor) * (double)t->dims[0] + sizeof(int16_t) * (double)qb_element_count(t);
}

static double extra_memory(const plan *pl) {
    return is_per_channel(pl) ? 2 * contraction_memory(pl) + quantized_weights_size(pl)
                              : contraction_memory(pl);
}

static bool prepare_layer(plan *pl, buffer_cache *memory) {
    prepared_layer *layer = PREPARED(prepared_layer, pl);
    int64_t rows = pl->tensors[0]->dims[0], channels = pl->tensors[1]->dims[0];
    int64_t length = matrix_columns(pl->tensors[1]);
    *layer = (prepared_layer){{1, rows, channels, length, pack_values},
                              {1, rows, channels, length, pack_uncertainties}};
    uint64_t key = hash_word(pl->operands[0].content, pl->operands[1].content);
    if (!is_per_channel(pl))
        return contraction_prepare(&layer->sums, pl, key, memory);
    buffer *b = buffer_cache_get(memory, hash_word(QB_RANGE, QB_WEIGHTS_RANGE),
                                 (size_t)quantized_weights_size(pl), AT_START);
    if (!b)
        return false;
    layer->channel_steps = (factor *)b->data;
    layer->doubled_weights = (int16_t *)(layer->channel_steps + channels);
#pragma omp parallel for
    for (int64_t channel = 0; channel < channels; channel++)
        quantize_channel(pl, layer, channel);
    key = hash_bytes(key, layer->channel_steps, (size_t)channels * sizeof(factor));
    return contraction_prepare(&layer->sums, pl, key, memory) &&
           contraction_prepare(&layer->uncertainties, pl, hash_word(key, 1), memory);
}

static void prepare_slab(plan *pl, const operand *output, slab next) {
    prepared_layer *layer = PREPARED(prepared_layer, pl);
    if (output->tensor.role == QB_DST)
        contraction_prepare_slab(&layer->sums, pl, next);
    if (output->tensor.role == QB_DST && is_per_channel(pl))
        contraction_prepare_slab(&layer->uncertainties, pl, next);
}

/* Turns accumulators into elements of dst, in place. */
static void finish_dst(const plan *pl, const operand *dst, chunk part, interval *values) {
    const prepared_layer *layer = PREPARED(const prepared_layer, pl);
    qb_type type = dst->tensor.type;
    double bias[CHUNK], old[CHUNK];
    read_optional(pl, QB_BIAS, 0, 0, &dst->tensor, part, bias);
    read_optional(pl, QB_DST, 0, 0, &dst->tensor, part, old);
    factor src_step = given_step(pl, QB_SRC_RANGE, pl->tensors[0]->type);
    factor weight_step = given_step(pl, QB_WEIGHTS_RANGE, QB_S8);
    factor bias_step = given_step(pl, QB_BIAS_RANGE, bias_type(pl));
    factor old_step = given_step(pl, QB_SUM_RANGE, dst->initial_type);
    factor dst_step = given_step(pl, QB_DST_RANGE, type);
    for (int i = 0; i < part.count; i++) {
        int64_t channel = (part.first + i) % dst->tensor.dims[1];
        factor step = step_product(src_step, is_per_channel(pl) ? layer->channel_steps[channel]
                                                                : weight_step);
        /* Post-ops work on real values, but in an s32 dst on the accumulator's steps. */
        factor unit = type == QB_S32 ? step : (factor){1, 0};
        interval x = biased_accumulator(values[i], step, bias[i], bias_step, unit);
        for (int n = 0; n < pl->op.post_op_count; n++) {
            const qb_post_op *op = pl->post_ops[n];
            x = op->kind == QB_POST_SUM
                    ? added(x, scaled(rescaled(exactly(old[i]), old_step, unit), op->scale))
                    : post_op_interval(op, x, 0);
        }
        values[i] = is_int8(type) ? rescaled(x, unit, dst_step) : x;
    }
}

static void expect_dst(const plan *pl, const operand *dst, chunk part, interval *expected) {
    const prepared_layer *layer = PREPARED(const prepared_layer, pl);
    dot_product sums[CHUNK], uncertainties[CHUNK] = {0};
    contraction_read(&layer->sums, pl, part, sums);
    if (is_per_channel(pl))
        contraction_read(&layer->uncertainties, pl, part, uncertainties);
    /* The bias may take up the other half of the s32's range. */
    for (int i = 0; i < part.count; i++)
        expected[i] = either(fabs(sums[i].sum) > 0x1p30, anything(),
                             around(sums[i].sum, uncertainties[i].sum));
    finish_dst(pl, dst, part, expected);
}

static void expect_output(const plan *pl, const operand *output, chunk part, interval *expected) {
    if (output->tensor.role == QB_DST) {
        expect_dst(pl, output, part, expected);
    } else if (pl->tensors[2]->type != QB_S32) {
        expect_range(given_range(pl, QB_DST_RANGE), part, expected);
    } else {
        factor step = step_product(given_step(pl, QB_SRC_RANGE, pl->tensors[0]->type),
                                   given_step(pl, QB_WEIGHTS_RANGE, QB_S8));
        expect_symmetric_range((factor){0x1p31 * step.value, step.roundings}, part, expected);
    }
}

/* Only the sum has a fast path. */
static double reference_element(const plan *pl, const operand *output, int64_t index) {
    interval x;
    if (output->tensor.role != QB_DST) {
        expect_output(pl, output, (chunk){index, 1}, &x);
        return x.value;
    }
    int64_t row = index / output->tensor.dims[1], channel = index % output->tensor.dims[1];
    int64_t length = matrix_columns(pl->tensors[1]);
    double sum = 0;
    for (int64_t k = 0; k < length; k++)
        sum += read_element(pl, QB_SRC, 0, 0, pl->tensors[0], row * length + k) *
               weight_at(pl, channel * length + k);
    x = exactly(sum);
    finish_dst(pl, output, (chunk){index, 1}, &x);
    return x.value;
}

const ranged_operator ranged_inner_product = {plan_operator,
                                              {.fill_spec = choose_fill_spec,
                                               .prepare = prepare_layer,
                                               .prepare_slab = prepare_slab,
                                               .expect = expect_output,
                                               .reference = reference_element,
                                               .extra_memory = extra_memory}};
