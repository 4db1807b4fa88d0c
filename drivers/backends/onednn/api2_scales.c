/* Problems follow the 3.x formulas, with a scale for each tensor. 2.x has one output scale, fixed
 * at creation, which multiplies the bias but not the old dst:
 *
 *   with weights:  post(src * wei * (acc + bias / (src * wei))) * (1 / dst)
 *   without:       src / dst * x + sum_scale / dst * old */
#include "drivers/backends/onednn/descriptor.h"

#include <math.h>

typedef struct {
    int mask;
    int64_t count;
    const float *values;
} scales;

static scales scales_of(const qb_op *op, qb_role role) {
    static const float one = 1;
    const qb_tensor *t = qb_find(op, QB_SCALES, (int)role);
    return t ? (scales){t->mask, qb_element_count(t), t->data} : (scales){0, 1, &one};
}

static float scale_at(scales s, int64_t i) { return s.values[s.mask ? i : 0]; }

/* Returns whether any of them is other than 1. */
static bool set_output_scales(kernel *k, scales a, scales b, bool divides, int mask) {
    int64_t count = a.mask ? a.count : b.count;
    float *values = g_new(float, (gsize)count);
    bool matter = false;
    for (int64_t i = 0; i < count; i++) {
        values[i] = divides ? scale_at(a, i) / scale_at(b, i) : scale_at(a, i) * scale_at(b, i);
        matter |= values[i] != 1;
        if (!isnormal(values[i]) && (scale_at(a, i) != 0 || qb_find(k->op, QB_BIAS, 0)))
            refuse(k,
                   "oneDNN 2 takes one output scale, and these scales fold into no normal float");
    }
    if (matter || mask)
        succeeds(k, dnnl_primitive_attr_set_output_scales(k->attributes, count, mask, values),
                 "the scales");
    g_free(values);
    return matter;
}

static void divide_bias(const kernel *k) {
    const qb_tensor *bias = qb_find(k->op, QB_BIAS, 0);
    scales src = scales_of(k->op, QB_SRC), weights = scales_of(k->op, QB_WEIGHTS);
    float *divided = k->scaled_bias->data;
    for (int64_t i = 0, count = qb_element_count(bias); i < count; i++)
        divided[i] = element_at(bias->data, bias->type, i) /
                     (scale_at(src, 0) * scale_at(weights, i % weights.count));
}

/* A bias is row-major, and its output channels come last among its dims of more than 1. */
static void replace_bias(kernel *k, const qb_tensor *bias, scales weights) {
    if (!is_readable(bias->type))
        refuse(k, "oneDNN 2 has no scaled bias of this type");
    if (weights.count > 1 && k->bias_has_mask && !(bias->mask & k->dst_per_oc))
        refuse(k, "oneDNN 2 would scale a bias by channel, so that must vary by channel too");
    size_t size = (size_t)qb_element_count(bias) * sizeof(float);
    qb_tensor *t = k->scaled_bias = g_malloc(sizeof *t + size);
    *t = *bias;
    t->type = QB_F32;
    t->size = size;
    t->data = t + 1;
    k->before_bind = divide_bias;
}

static bool has_post_op(const qb_op *op, qb_algorithm algorithm) {
    for (int i = 0; i < op->post_op_count; i++)
        if (op->post_ops[i]->kind == QB_POST_ELTWISE &&
            op->post_ops[i]->function.algorithm == algorithm)
            return true;
    return false;
}

/* 2.6 gives all post-ops of one algorithm the parameters of the first, so this takes an algorithm
 * that the problem does not use. */
static void multiply_last(kernel *k, float factor) {
    enum { MAX_POST_OPS = 32 };
    if (k->op->post_op_count == MAX_POST_OPS)
        refuse(k, "oneDNN 2 has no room for the post-op that applies the dst scale");
    else if (!has_post_op(k->op, QB_LINEAR))
        k->last_post_op = (qb_function){QB_LINEAR, factor, 0};
    else if (!has_post_op(k->op, QB_POW))
        k->last_post_op = (qb_function){QB_POW, factor, 1};
    else
        refuse(k, "oneDNN 2 needs a linear or a pow post-op of its own for the dst scale");
}

static void fold_with_weights(kernel *k, scales src, scales weights, scales dst) {
    if (src.mask || (weights.mask && weights.mask != k->weights_per_oc) || dst.mask) {
        refuse(k, "oneDNN 2 takes scales by channel for the weights' output channels alone");
        return;
    }
    const qb_tensor *bias = qb_find(k->op, QB_BIAS, 0);
    if (set_output_scales(k, src, weights, false, weights.mask ? k->dst_per_oc : 0) && bias)
        replace_bias(k, bias, weights);
    if (scale_at(dst, 0) != 1)
        multiply_last(k, 1 / scale_at(dst, 0));
}

static void fold_without_weights(kernel *k, scales src, scales dst) {
    if (src.mask && dst.mask && src.mask != dst.mask)
        refuse(k, "oneDNN 2 takes one mask for the scales of src and dst");
    else if (dst.mask && k->op->post_op_count > 0)
        refuse(k, "oneDNN 2 cannot divide the old dst by a scale for each channel");
    else
        set_output_scales(k, src, dst, true, src.mask | dst.mask);
    if (!dst.mask)
        k->sum_divisor = scale_at(dst, 0);
}

/* A primitive with weights takes zero points by channel only at execution. */
static void set_zero_points(kernel *k, qb_tensor *t) {
    bool comes_later = t->mask && qb_find(k->op, QB_WEIGHTS, 0);
    const int32_t later = DNNL_RUNTIME_S32_VAL;
    succeeds(k,
             dnnl_primitive_attr_set_zero_points(k->attributes, quantized_argument(t),
                                                 comes_later ? 1 : qb_element_count(t), t->mask,
                                                 comes_later ? &later : t->data),
             "the zero points");
    if (comes_later)
        take_flat(k, t, DNNL_ARG_ATTR_ZERO_POINTS | quantized_argument(t));
    else
        k->tensors_used++;
}

dnnl_status_t api_host_scalar(dnnl_memory_t *memory, const_descriptor md, void *value) {
    (void)memory, (void)md, (void)value;
    return dnnl_unimplemented;
}

void api_set_quantizers(kernel *k) {
    const qb_op *op = k->op;
    for (int i = 0; i < op->tensor_count; i++) {
        qb_tensor *t = op->tensors[i];
        if (t->role != QB_SCALES && t->role != QB_ZERO_POINTS)
            continue;
        k->tensors_used += t->role == QB_SCALES;
        if (t->is_host_scalar)
            refuse(k, "oneDNN 2 has no host scalars");
        else if (t->index == QB_SRC1 && !k->scales_sources)
            refuse(k, "oneDNN 2's one output scale cannot stand for that of a second source");
        else if (t->groups[0] || t->type != (t->role == QB_SCALES ? QB_F32 : QB_S32))
            refuse(k, "oneDNN 2 takes only f32 scales and s32 zero points, and no groups");
        else if (t->role == QB_ZERO_POINTS)
            set_zero_points(k, t);
        else if (k->scales_sources)
            succeeds(k,
                     dnnl_primitive_attr_set_scales(k->attributes, quantized_argument(t),
                                                    qb_element_count(t), t->mask, t->data),
                     "the scales");
    }
    if (!is_ok(k) || k->scales_sources)
        return;
    if (qb_find(op, QB_WEIGHTS, 0))
        fold_with_weights(k, scales_of(op, QB_SRC), scales_of(op, QB_WEIGHTS),
                          scales_of(op, QB_DST));
    else
        fold_without_weights(k, scales_of(op, QB_SRC), scales_of(op, QB_DST));
}
