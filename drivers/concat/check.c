/* The data and the expected values of a concat. Its formula only says where each element is from.
 */
#include "drivers/common/tables.h"
#include "harness/data/special_values.h"
#include "references/binary.h"
#include "references/common/types.h"
#include "references/quantize.h"

/* The elements of a tensor that share their indices before the axis. */
static int64_t slice_of(const qb_tensor *t, int axis) {
    int64_t size = 1;
    for (int d = axis; d < t->rank; d++)
        size *= t->dims[d];
    return size;
}

static int axis_of(const plan *pl) { return (int)plan_parameter_value(pl, "axis"); }

/* As with other scales, the second pass has a new value. */
static fill_spec concat_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    const qb_tensor *t = &o->tensor;
    double scale = plan_find(pl, QB_INPUT_SCALE, t->index) ? pl->scales[t->index] : 1;
    if (t->role == QB_INPUT_SCALE)
        return (fill_spec){FILL_LISTED, 1,
                           .edge_values = {pl->has_new_quantizers && fabs(scale) > 2 * FLT_MIN
                                               ? scale / 2
                                               : scale}};
    double size = typical_size(qb_find(&pl->op, QB_DST, 0)->type) / (scale != 0 ? fabs(scale) : 1);
    fill_spec spec = fill_spanning(t->type, kind, size, FLT_MAX / larger(fabs(scale), 1));
    /* The first slice of the first input has the same indices in dst. */
    operand slice = *o;
    slice.tensor.rank = 1;
    slice.tensor.dims[0] = MIN(slice_of(t, axis_of(pl)), qb_element_count(t));
    if (t->index == 0)
        spec.specials = elementwise_specials(&slice, kind, 0);
    return spec;
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    int64_t at[QB_MAX_RANK], own = 0;
    int axis = axis_of(pl), input = 0;
    coordinates_of(&output->tensor, index, at);
    while (at[axis] >= pl->tensors[input]->dims[axis])
        at[axis] -= pl->tensors[input++]->dims[axis];
    const qb_tensor *src = pl->tensors[input];
    for (int d = 0; d < src->rank; d++)
        own = own * src->dims[d] + at[d];
    return read_element(pl, QB_INPUT_SCALE, input, 1, src, 0) *
           read_element(pl, QB_SRC, input, 0, src, own);
}

/* A copy keeps every bit, even of an s32. An infinity or a NaN stays one. */
static void expect_from(const plan *pl, const operand *input, qb_type dst, chunk part,
                        interval *expected) {
    const qb_tensor *src = &input->tensor;
    const operand *scale = plan_find(pl, QB_INPUT_SCALE, src->index);
    double values[CHUNK], scales[CHUNK];
    read_initial(input, src, part, values);
    if (scale || src->type != dst)
        conversion_intervals(values, part.count, expected);
    else
        for (int i = 0; i < part.count; i++)
            expected[i] = exactly(values[i]);
    if (scale) {
        read_initial(scale, src, part, scales);
        binary_intervals(QB_MUL, scales, part.count, expected);
    }
    int at[SPECIAL_COUNT];
    for (int k = find_non_finite(input, part, at); k-- > 0;)
        expected[at[k]] = scale ? anything() : relied_on(src->type, dst, exactly(values[at[k]]));
}

static void expect_concat(const plan *pl, const operand *output, chunk part, interval *expected) {
    int axis = axis_of(pl);
    int64_t whole = slice_of(&output->tensor, axis), outer = part.first / whole,
            at = part.first % whole;
    for (int input = 0, done = 0; done < part.count;) {
        const operand *o = &pl->operands[input];
        int64_t slice = slice_of(&o->tensor, axis);
        int count = (int)CLAMP(slice - at, 0, part.count - done);
        if (count > 0)
            expect_from(pl, o, output->tensor.type, (chunk){outer * slice + at, count},
                        expected + done);
        done += count;
        at += count - slice;
        input = o + 1 == output ? 0 : input + 1;
        outer += input == 0;
    }
}

const checker concat_checker = {
    .fill_spec = concat_fill_spec, .expect = expect_concat, .reference = reference_element};
