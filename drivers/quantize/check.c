/* The data and the expected values of a conversion. */
#include "drivers/quantize/compensation.h"
#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "references/common/types.h"
#include "references/quantize.h"

/* The data fills dst's range, and has edge values where dst overflows. */
static fill_spec quantize_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    const problem *p = pl->problem;
    qb_type dst_type = pl->tensors[1]->type;
    if (o->tensor.is_output)
        return fill_default(o->initial_type, kind, typical_size(o->initial_type) / 4);
    double src_scale = scale_size(pl, QB_SRC), step = scale_size(pl, QB_DST) / src_scale;
    /* src * src_scale must not overflow on the way. Per-channel scales reach 8 times their size. */
    double limit = p->scales.of[QB_SRC].given ? FLT_MAX / larger(8 * src_scale, 1) : FLT_MAX;
    fill_spec spec = fill_spanning(o->initial_type, kind, typical_size(dst_type) * step, limit);
    if (kind != DATA_FULL_RANGE || types[o->initial_type].is_integer)
        return spec;
    const type_traits *dst = &types[dst_type];
    double half = type_ulp(dst, dst->highest) / 2, zero = common_zero_point(pl, QB_DST);
    fill_add_edge_value(&spec, spec.low);
    fill_add_edge_value(&spec, (dst->lowest - half - zero) * step);
    fill_add_edge_value(&spec, (dst->highest + half - zero) * step);
    fill_add_edge_value(&spec, spec.high);
    spec.specials = elementwise_specials(o, kind, 0);
    return spec;
}

typedef struct {
    double src[CHUNK], old_dst[CHUNK], scales[2][CHUNK], zero_points[2][CHUNK];
} input_values;

static quantize_arrays read_inputs(const plan *pl, const qb_tensor *dst, chunk part,
                                   input_values *v) {
    read_initial(pl->operands, dst, part, v->src);
    read_optional(pl, QB_DST, 0, 0, dst, part, v->old_dst);
    for (int side = 0; side < 2; side++) {
        read_optional(pl, QB_SCALES, side ? QB_DST : QB_SRC, 1, dst, part, v->scales[side]);
        read_optional(pl, QB_ZERO_POINTS, side ? QB_DST : QB_SRC, 0, dst, part,
                      v->zero_points[side]);
    }
    qb_post_op sum = pl->op.post_op_count ? *pl->post_ops[0] : (qb_post_op){0};
    return (quantize_arrays){v->src,       v->zero_points[0], v->scales[0], v->old_dst,
                             v->scales[1], v->zero_points[1], sum.scale,    sum.zero_point};
}

static void expect_finite(const plan *pl, const operand *output, chunk part, interval *expected) {
    input_values values;
    if (pl->op.tensor_count > 2 || pl->op.post_op_count > 0) {
        quantize_arrays in = read_inputs(pl, &output->tensor, part, &values);
        quantize_intervals(&in, part.count, expected);
    } else {
        read_initial(pl->operands, &output->tensor, part, values.src);
        if (pl->tensors[0]->type != output->tensor.type)
            conversion_intervals(values.src, part.count, expected);
        else /* a copy keeps every bit, even of an s32 */
            for (int i = 0; i < part.count; i++)
                expected[i] = exactly(values.src[i]);
    }
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    if (output->tensor.role == QB_COMPENSATION) {
        interval sum; /* it has no fast path */
        expect_compensation(pl, output, (chunk){index, 1}, &sum);
        return sum.value;
    }
    input_values values;
    quantize_arrays in = read_inputs(pl, &output->tensor, (chunk){index, 1}, &values);
    return reference_quantize(&in, 0);
}

static void expect_quantize(const plan *pl, const operand *output, chunk part, interval *expected) {
    if (output->tensor.role == QB_COMPENSATION) {
        expect_compensation(pl, output, part, expected);
        return;
    }
    expect_finite(pl, output, part, expected);
    /* An infinity or a NaN passes through the formula, unless the scales multiply it by 0. */
    int at[SPECIAL_COUNT];
    for (int k = find_non_finite(pl->operands, part, at); k-- > 0;) {
        input_values values;
        quantize_arrays in =
            read_inputs(pl, &output->tensor, (chunk){part.first + at[k], 1}, &values);
        bool vanishes = fabs(*in.src_scales) / larger(fabs(*in.dst_scales), 1) < FLT_MIN;
        expected[at[k]] = vanishes ? anything()
                                   : relied_on(pl->tensors[0]->type, output->tensor.type,
                                               exactly(reference_quantize(&in, 0)));
    }
}

const checker quantize_checker = {.fill_spec = quantize_fill_spec,
                                  .prepare = prepare_compensations,
                                  .expect = expect_quantize,
                                  .reference = reference_element};
