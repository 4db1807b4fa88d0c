/* The data and the expected values of a sum. */
#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "references/sum.h"

/* Every term is of a like size, and their sum now and then saturates a narrow dst. */
static fill_spec sum_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    int inputs = pl->op.tensor_count - 1;
    double scale = fabs((double)pl->scales[o->tensor.index]);
    double typical = typical_size(pl->tensors[inputs]->type) / sqrt(inputs);
    fill_spec spec = fill_spanning(o->initial_type, kind, scale > 0 ? typical / scale : typical,
                                   FLT_MAX / MAX_INPUTS / larger(scale, 1));
    /* A kernel may skip an input whose scale is 0, or multiply by it. */
    if (scale >= FLT_MIN)
        spec.specials = elementwise_specials(o, kind, o->tensor.index);
    return spec;
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    int inputs = pl->op.tensor_count - 1;
    double src[MAX_INPUTS];
    for (int n = 0; n < inputs; n++)
        src[n] = read_element(pl, QB_SRC, n, 0, &output->tensor, index);
    return reference_sum(src, pl->scales, inputs);
}

static void expect_sum(const plan *pl, const operand *output, chunk part, interval *expected) {
    int inputs = pl->op.tensor_count - 1;
    double values[MAX_INPUTS][CHUNK];
    g_assert(inputs > 0);
    for (int n = 0; n < inputs; n++)
        read_initial(&pl->operands[n], &output->tensor, part, values[n]);
    sum_intervals((double *)values, CHUNK, pl->scales, inputs, part.count, expected);
    for (int n = 0, at[SPECIAL_COUNT]; n < inputs; n++)
        for (int k = find_non_finite(&pl->operands[n], part, at); k-- > 0;)
            expected[at[k]] = relied_on(pl->tensors[n]->type, output->tensor.type,
                                        exactly(reference_element(pl, output, part.first + at[k])));
}

const checker sum_checker = {
    .fill_spec = sum_fill_spec, .expect = expect_sum, .reference = reference_element};
