/* Passes a problem on whole, and plants the faults in the handling of ranges. */
#include "whole.h"

#include <math.h>

bool is_framework_operator(const qb_op *op) {
    for (int i = 0; i < op->parameter_count; i++)
        if (strcmp(op->parameters[i].name, "convention") == 0 ||
            strcmp(op->parameters[i].name, "accumulate") == 0)
            return true;
    return false;
}

/* The copies of the ranges stand for a cache of one kernel, which was built for their values. */
void describe_whole(kernel *k) {
    for (int i = 0; i < k->op->tensor_count; i++) {
        qb_tensor *t = k->op->tensors[i];
        k->tensors[i] = t->role == QB_RANGE ? add_copy(k, t) : t;
    }
}

static bool differs_in_key(const fault *f, const qb_tensor *cached, const qb_tensor *given) {
    const float *old = cached->data, *now = given->data;
    return fault_in(f, given) != FAULT_key_lacks &&
           ((f->kind != FAULT_key_lacks_min && old[0] != now[0]) ||
            (f->kind != FAULT_key_lacks_max && old[1] != now[1]));
}

/* On a hit, the real backend goes on with the cached ranges. */
static void look_up_ranges(kernel *k) {
    qb_tensor **cached = (qb_tensor **)k->copies->pdata;
    bool hit = k->has_cached_ranges;
    for (guint i = 0; i < k->copies->len; i++)
        hit &= !differs_in_key(k->fault, cached[i], qb_find(k->op, QB_RANGE, cached[i]->index));
    for (guint i = 0; !hit && i < k->copies->len; i++)
        memcpy(cached[i]->data, qb_find(k->op, QB_RANGE, cached[i]->index)->data, cached[i]->size);
    k->has_cached_ranges = true;
}

static void widen_output_range(const qb_op *op) {
    const qb_tensor *reported = qb_find(op, QB_OUTPUT_RANGE, 0);
    if (reported && qb_find(op, QB_DST, 0)->type == QB_S32)
        ((float *)reported->data)[1] *= 1.00001F;
}

/* A channel's step is in proportion to this. */
static float largest_weight(const qb_tensor *weights, int64_t channel) {
    int64_t length = qb_element_count(weights) / weights->dims[0];
    float largest = 0;
    for (int64_t i = 0; i < length; i++)
        largest = fmaxf(largest, fabsf(((const float *)weights->data)[channel * length + i]));
    return largest;
}

static void use_neighbour_scale(const qb_op *op) {
    const qb_tensor *weights = qb_find(op, QB_WEIGHTS, 0), *dst = qb_find(op, QB_DST, 0);
    if (!weights || weights->type != QB_F32 || dst->type != QB_F32 || dst->dims[1] < 2)
        return;
    int64_t last = dst->dims[1] - 1;
    float ratio = largest_weight(weights, last - 1) / largest_weight(weights, last);
    for (int64_t row = 0; row < dst->dims[0]; row++)
        ((float *)dst->data)[row * dst->dims[1] + last] *= ratio;
}

qb_status execute_whole(kernel *k, qb_text *reason) {
    look_up_ranges(k);
    qb_status status = k->real->execute(k->real_kernel, reason);
    if (k->fault->kind == FAULT_wide_output_range)
        widen_output_range(k->op);
    if (k->fault->kind == FAULT_neighbour_scale)
        use_neighbour_scale(k->op);
    return status;
}
