/* Lowers an operator with ranges to plain kernels with scales. Like MXNet, it computes in f32. */
#include "drivers/backends/onednn/descriptor.h"
#include "drivers/backends/onednn/program.h"

#include <math.h>

static const qb_tensor *tensor(const call *c, qb_role role) { return qb_find(c->op, role, 0); }
static bool is_driver(const call *c, const char *name) { return strcmp(c->op->driver, name) == 0; }
static float radius_of(range r) { return fmaxf(fabsf(r.min), fabsf(r.max)); }

static float step_for(const call *c, float radius, qb_type type) {
    float levels = type == QB_S8 ? c->convention : type == QB_U8 ? c->convention + 128 : 0x1p31F;
    return is_integer(type) ? (radius == 0 ? 1 : radius) / levels : 1;
}

float step_of(const call *c, qb_range which, qb_type type) {
    return step_for(c, radius_of(c->ranges[which]), type);
}

static float src_step(const call *c) { return step_of(c, QB_SRC_RANGE, tensor(c, QB_SRC)->type); }

range output_range(const call *c) {
    range given = c->ranges[QB_DST_RANGE];
    qb_type dst = tensor(c, QB_DST)->type;
    float radius = radius_of(given);
    if (dst == QB_S32 && is_driver(c, "sum"))
        radius = radius_of(c->ranges[QB_SRC_RANGE]) + radius_of(c->ranges[QB_SRC1_RANGE]);
    else if (dst == QB_S32)
        radius = 0x1p31F * src_step(c) * step_of(c, QB_WEIGHTS_RANGE, QB_S8);
    else if (!is_driver(c, "quantize") || (dst == QB_U8 && !is_integer(tensor(c, QB_SRC)->type)))
        return given;
    return (range){dst == QB_U8 ? 0 : -radius, radius};
}

static float dst_step(const call *c) {
    return step_for(c, radius_of(output_range(c)), tensor(c, QB_DST)->type);
}

/* Returns the scales to fill in: one, or for weights one for each channel. */
static float *convert(program *p, stage *s, const call *c, const qb_tensor *src,
                      const qb_tensor *dst) {
    add_stage_tensor(s, c, src, QB_SRC, 0);
    add_stage_tensor(s, c, dst, QB_DST, 0);
    return add_scales(p, s, QB_SRC, src->role == QB_WEIGHTS ? src : NULL);
}

static void lower_quantize(program *p, const call *c) {
    *convert(p, add_main_stage(p, c), c, tensor(c, QB_SRC), tensor(c, QB_DST)) =
        src_step(c) / dst_step(c);
}

/* With inputs of mixed types, the u8 one is first halved into an s8, as MXNet does. */
static void lower_sum(program *p, const call *c) {
    const qb_tensor *inputs[] = {qb_find(c->op, QB_SRC, 0), qb_find(c->op, QB_SRC, 1)};
    float *scales = allocate(p, 2 * sizeof *scales);
    for (int i = 0; i < 2; i++)
        scales[i] = step_of(c, i ? QB_SRC1_RANGE : QB_SRC_RANGE, inputs[i]->type) / dst_step(c);
    qb_tensor halved;
    if (inputs[0]->type != inputs[1]->type) {
        int i = inputs[1]->type == QB_U8;
        halved = temporary(p, inputs[i], QB_S8, 1);
        *convert(p, add_stage(p, "quantize"), c, inputs[i], &halved) = 0.5F;
        inputs[i] = &halved;
        scales[i] *= 2;
    }
    stage *s = add_main_stage(p, c);
    s->op.scales = scales;
    for (int i = 0; i < 2; i++)
        add_stage_tensor(s, c, inputs[i], QB_SRC, i);
    add_stage_tensor(s, c, tensor(c, QB_DST), QB_DST, 0);
}

/* An eltwise cannot add to its output, so a sum in place follows it. */
static void lower_accumulation(program *p, const call *c) {
    static const float ones[] = {1, 1};
    const qb_tensor *dst = tensor(c, QB_DST);
    qb_tensor result = temporary(p, dst, dst->type, 1);
    stage *s = add_main_stage(p, c);
    add_stage_tensor(s, c, tensor(c, QB_SRC), QB_SRC, 0);
    add_stage_tensor(s, c, &result, QB_DST, 0);
    s = add_stage(p, "sum");
    s->op.scales = ones;
    add_stage_tensor(s, c, dst, QB_SRC, 0);
    add_stage_tensor(s, c, &result, QB_SRC, 1);
    add_stage_tensor(s, c, dst, QB_DST, 0);
}

/* The step grows where the bias would otherwise pass 2^30 steps of the accumulator. */
static float channel_step(const call *c, int64_t channel) {
    const qb_tensor *weights = tensor(c, QB_WEIGHTS), *bias = tensor(c, QB_BIAS);
    if (!c->has_data)
        return 1;
    int64_t length = qb_element_count(weights) / weights->dims[0];
    const float *row = (const float *)weights->data + channel * length;
    float radius = 0;
#pragma omp simd reduction(max : radius)
    for (int64_t k = 0; k < length; k++)
        radius = MAX(radius, fabsf(row[k]));
    return fmaxf(step_for(c, radius, QB_S8),
                 bias ? fabsf(channel_of(bias, channel)) / src_step(c) * 0x1p-30F : 0);
}

/* Converts the bias to whole steps of the accumulator. The plain operator truncates, and the fused
 * one rounds. A kernel with scales takes the bias as a real value, so for it the count of steps is
 * multiplied by the step again. */
static void rescale_bias(const program *p, const call *c) {
    const qb_op *product = &p->stages[p->count - 1].op;
    const qb_tensor *bias = tensor(c, QB_BIAS), *rescaled = qb_find(product, QB_BIAS, 0);
    const qb_tensor *steps = qb_find(product, QB_SCALES, QB_WEIGHTS);
    float from = step_of(c, QB_BIAS_RANGE, bias->type), data_step = src_step(c);
    for (int64_t i = 0; i < bias->dims[0]; i++) {
        float to = data_step * (steps && steps->mask ? ((const float *)steps->data)[i]
                                                     : step_of(c, QB_WEIGHTS_RANGE, QB_S8));
        float count = channel_of(bias, i) * (from / to);
        if (steps)
            ((float *)rescaled->data)[i] = roundf(count) * to;
        else
            ((int32_t *)rescaled->data)[i] =
                (int32_t)(c->op->post_op_count ? roundf(count) : count);
    }
}

/* `unit` is the real value of 1 in the kernel's arithmetic. */
static void rescale_post_ops(program *p, stage *s, const call *c, float unit) {
    size_t count = (size_t)c->op->post_op_count;
    qb_post_op *copies = allocate(p, count * sizeof *copies);
    const qb_post_op **list = allocate(p, count * sizeof *list);
    for (size_t i = 0; i < count; i++) {
        copies[i] = *c->op->post_ops[i];
        qb_type old = copies[i].type ? copies[i].type : tensor(c, QB_DST)->type;
        copies[i].scale *= step_of(c, QB_SUM_RANGE, old) / unit;
        list[i] = &copies[i];
    }
    s->op.post_ops = list;
}

static void lower_fully_connected(program *p, const call *c) {
    const qb_tensor *weights = tensor(c, QB_WEIGHTS), *bias = tensor(c, QB_BIAS);
    const qb_tensor *dst = tensor(c, QB_DST);
    int64_t channels = weights->dims[0];
    float common_step = step_of(c, QB_WEIGHTS_RANGE, QB_S8), *reciprocals = NULL;
    qb_tensor quantized;
    if (weights->type == QB_F32) {
        quantized = temporary(p, weights, QB_S8, sizeof(float));
        reciprocals = convert(p, add_stage(p, "quantize"), c, weights, &quantized);
        p->stages[0].is_setup = true;
        weights = &quantized;
    }
    stage *s = add_main_stage(p, c);
    add_stage_tensor(s, c, tensor(c, QB_SRC), QB_SRC, 0);
    memcpy(add_stage_tensor(s, c, weights, QB_WEIGHTS, 0)->tag, weights->tag, sizeof weights->tag);
    add_stage_tensor(s, c, dst, QB_DST, 0);
    rescale_post_ops(p, s, c, dst->type == QB_S32 ? src_step(c) * common_step : 1);
    if (bias) {
        qb_tensor rescaled = *bias;
        rescaled.type = dst->type == QB_S32 ? QB_S32 : QB_F32;
        rescaled.data = allocate(p, (size_t)channels * sizeof(float));
        add_stage_tensor(s, c, &rescaled, QB_BIAS, 0);
        p->prepare = rescale_bias;
    }
    if (dst->type == QB_S32)
        return;
    *add_scales(p, s, QB_SRC, NULL) = src_step(c);
    float *steps = add_scales(p, s, QB_WEIGHTS, reciprocals ? weights : NULL);
    if (!reciprocals)
        *steps = common_step;
    for (int64_t i = 0; reciprocals && i < channels; i++) {
        steps[i] = channel_step(c, i);
        reciprocals[i] = 1 / steps[i];
    }
    if (is_integer(dst->type))
        *add_scales(p, s, QB_DST, NULL) = dst_step(c);
}

void lower(program *p, const call *c) {
    if (is_driver(c, "quantize"))
        lower_quantize(p, c);
    else if (is_driver(c, "sum"))
        lower_sum(p, c);
    else if (is_driver(c, "eltwise"))
        lower_accumulation(p, c);
    else
        lower_fully_connected(p, c);
}
