/* The quantized fully connected layer, per tensor and per channel. */
#include "references/inner_product.h"
#include "drivers/common/contraction.h"
#include "drivers/ranges/ranges.h"
#include "harness/base/hash.h"
#include "harness/data/buffer_cache.h"
#include "harness/data/elements.h"
#include "references/common/types.h"
#include "references/post_ops.h"

/* Matrices with rows of `length`. A weight near a tie has two right values: it is kept as their
 * middle, with a doubt of one half. */
typedef struct {
    int64_t length;
    factor *weight_steps;
    float *src, *src_sizes, *weights, *doubts;
} matrices;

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

static void read_matrix(const operand *o, float *floats) {
    int64_t elements = qb_element_count(&o->tensor);
#pragma omp parallel for if (chunk_count(elements) >= PARALLEL_CHUNKS)
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        double values[CHUNK];
        chunk part = nth_chunk(elements, n);
        read_initial(o, &o->tensor, part, values);
        for (int i = 0; i < part.count; i++)
            floats[part.first + i] = (float)values[i];
    }
}

static void quantize_channel(const plan *pl, const matrices *m, int64_t channel) {
    float *weights = m->weights + channel * m->length, *doubts = m->doubts + channel * m->length;
    double radius = 0, bias;
    for (int64_t k = 0; k < m->length; k++)
        radius = larger(radius, fabsf(weights[k]));
    read_optional(pl, QB_BIAS, 0, 0, &(qb_tensor){.rank = 1, .dims = {pl->tensors[1]->dims[0]}},
                  (chunk){channel, 1}, &bias);
    factor step = m->weight_steps[channel] = reference_channel_step(
        radius, bias, given_step(pl, QB_SRC_RANGE, pl->tensors[0]->type), convention_of(pl));
    for (int64_t k = 0; k < m->length; k++) {
        interval q = reference_weight(weights[k], step);
        weights[k] = (float)(q.high + q.low) / 2;
        doubts[k] = (float)(q.high - q.low) / 2;
    }
}

static bool read_matrices(plan *pl, buffer_cache *memory) {
    matrices *m = PREPARED(matrices, pl);
    int64_t channels = pl->tensors[1]->dims[0];
    int64_t inputs = qb_element_count(pl->tensors[0]), weights = qb_element_count(pl->tensors[1]);
    size_t size =
        (size_t)channels * sizeof(factor) + 2 * (size_t)(inputs + weights) * sizeof(float);
    buffer *b = buffer_cache_get(memory, hash_word(QB_RANGE, QB_WEIGHTS_RANGE), size, AT_START);
    if (!b)
        return false;
    float *src = (float *)((factor *)b->data + channels);
    *m = (matrices){weights / MAX(channels, 1), (factor *)b->data,         src, src + inputs,
                    src + 2 * inputs,           src + 2 * inputs + weights};
    read_matrix(&pl->operands[0], m->src);
    read_matrix(&pl->operands[1], m->weights);
    for (int64_t i = 0; i < inputs; i++)
        m->src_sizes[i] = fabsf(m->src[i]);
#pragma omp parallel for if (is_per_channel(pl))
    for (int64_t channel = 0; channel < channels; channel++)
        if (is_per_channel(pl))
            quantize_channel(pl, m, channel);
        else
            m->weight_steps[channel] = given_step(pl, QB_WEIGHTS_RANGE, QB_S8);
    return true;
}

static interval accumulator_at(const plan *pl, int64_t row, int64_t channel) {
    const matrices *m = PREPARED(const matrices, pl);
    int64_t left = row * m->length, right = channel * m->length;
    double sum = reference_dot(m->src + left, m->weights + right, m->length).sum;
    if (fabs(sum) > 0x1p30)
        return anything();
    return around(sum, is_per_channel(pl)
                           ? reference_dot(m->src_sizes + left, m->doubts + right, m->length).sum
                           : 0);
}

static void expect_dst(const plan *pl, const operand *dst, chunk part, interval *expected) {
    const matrices *m = PREPARED(const matrices, pl);
    qb_type type = dst->tensor.type;
    double bias[CHUNK], old[CHUNK];
    read_optional(pl, QB_BIAS, 0, 0, &dst->tensor, part, bias);
    read_optional(pl, QB_DST, 0, 0, &dst->tensor, part, old);
    factor src_step = given_step(pl, QB_SRC_RANGE, pl->tensors[0]->type);
    factor bias_step = given_step(pl, QB_BIAS_RANGE, bias_type(pl));
    factor old_step = given_step(pl, QB_SUM_RANGE, dst->initial_type);
    factor dst_step = given_step(pl, QB_DST_RANGE, type);
    for (int i = 0; i < part.count; i++) {
        int64_t row = (part.first + i) / dst->tensor.dims[1];
        int64_t channel = (part.first + i) % dst->tensor.dims[1];
        factor step = step_product(src_step, m->weight_steps[channel]);
        /* Post-ops work on real values, but in an s32 dst on the accumulator's steps. */
        factor unit = type == QB_S32 ? step : (factor){1, 0};
        interval x =
            reference_biased(accumulator_at(pl, row, channel), step, bias[i], bias_step, unit);
        for (int n = 0; n < pl->op.post_op_count; n++) {
            const qb_post_op *op = pl->post_ops[n];
            x = op->kind == QB_POST_SUM
                    ? added(x,
                            scaled(reference_rescale(exactly(old[i]), old_step, unit), op->scale))
                    : post_op_interval(op, x, 0);
        }
        expected[i] = is_int8(type) ? reference_rescale(x, unit, dst_step) : x;
    }
}

static void expect_output(const plan *pl, const operand *output, chunk part, interval *expected) {
    if (output->tensor.role == QB_DST) {
        expect_dst(pl, output, part, expected);
    } else if (pl->tensors[2]->type != QB_S32) {
        expect_range(given_range(pl, QB_DST_RANGE), expected);
    } else {
        factor step = step_product(given_step(pl, QB_SRC_RANGE, pl->tensors[0]->type),
                                   given_step(pl, QB_WEIGHTS_RANGE, QB_S8));
        expect_symmetric_range((factor){0x1p31 * step.value, step.roundings}, expected);
    }
}

const ranged_operator ranged_inner_product = {plan_operator,
                                              {.fill_spec = choose_fill_spec,
                                               .prepare = read_matrices,
                                               .expect = expect_output,
                                               .extra_memory = contraction_memory}};
