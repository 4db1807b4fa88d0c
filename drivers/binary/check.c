/* The data and the expected values of a binary operation. */
#include "drivers/common/post_ops.h"
#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "references/binary.h"
#include "references/common/types.h"
#include "references/quantize.h"

static qb_binary operation_of(const plan *pl) {
    return (qb_binary)plan_parameter_value(pl, "operation");
}

static int scales_index(int input) { return input ? QB_SRC1 : QB_SRC; }

/* The results fill dst's range, and now and then saturate a narrow one. */
static fill_spec binary_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    const qb_tensor *t = &o->tensor, *dst = qb_find(&pl->op, QB_DST, 0);
    qb_binary op = operation_of(pl);
    double size = result_size(pl, dst->type);
    if (t->is_output)
        return fill_old_dst(pl, o);
    if (t->index == 2)
        return fill_condition(kind);
    /* A comparison needs many equal pairs. */
    if (op >= QB_EQ && op <= QB_GE && kind == DATA_EXACT)
        return fill_grid(t->type, 1, -3, 3);
    double scale = scale_size(pl, (qb_role)scales_index(t->index));
    size = op == QB_MUL                    ? sqrt(size)
           : op == QB_DIV && t->index == 1 ? 8
           : op <= QB_SUB                  ? size / 2
                                           : size;
    double limit = op == QB_MUL || op == QB_DIV ? sqrt((double)FLT_MAX) : FLT_MAX / 2;
    fill_spec spec = fill_spanning(t->type, kind, size / scale, limit / larger(scale, 1));
    if (qb_element_count(t) == qb_element_count(dst))
        spec.specials = elementwise_specials(o, kind, t->index);
    return spec;
}

static double reference_element(const plan *pl, const operand *output, int64_t index) {
    const qb_tensor *dst = &output->tensor;
    double x[2];
    for (int i = 0; i < 2; i++)
        x[i] = read_element(pl, QB_SRC, i, 0, dst, index) *
               read_element(pl, QB_SCALES, scales_index(i), 1, dst, index);
    double result = operation_of(pl) == QB_SELECT
                        ? x[read_element(pl, QB_SRC, 2, 0, dst, index) == 0]
                        : reference_binary(operation_of(pl), x[0], x[1]);
    epilogue e = read_epilogue(pl, output, index);
    return reference_epilogue(&e, result);
}

/* An input times its scale. */
static void read_scaled(const plan *pl, int input, const qb_tensor *dst, chunk part, interval *x) {
    double values[CHUNK];
    read_initial(&pl->operands[input], dst, part, values);
    conversion_intervals(values, part.count, x);
    if (!plan_find(pl, QB_SCALES, scales_index(input)))
        return;
    read_optional(pl, QB_SCALES, scales_index(input), 1, dst, part, values);
    binary_intervals(QB_MUL, values, part.count, x);
}

/* Frameworks rely on infinities, as in an attention mask, and on arithmetic that keeps a NaN. */
static void expect_special_results(const plan *pl, const operand *output, chunk part,
                                   interval *expected) {
    const qb_tensor *dst = &output->tensor;
    qb_binary op = operation_of(pl);
    bool is_bare = pl->op.post_op_count == 0 && !plan_find(pl, QB_SCALES, QB_SRC) &&
                   !plan_find(pl, QB_SCALES, QB_SRC1);
    for (int n = 0, at[SPECIAL_COUNT]; n < 2; n++)
        for (int k = find_non_finite(&pl->operands[n], part, at); k-- > 0;) {
            int64_t index = part.first + at[k];
            bool is_ordered = !isunordered(read_element(pl, QB_SRC, 0, 0, dst, index),
                                           read_element(pl, QB_SRC, 1, 0, dst, index));
            bool is_relied_on = is_bare && (is_ordered || op <= QB_DIV || op == QB_SELECT);
            interval right = exactly(reference_element(pl, output, index));
            expected[at[k]] = !is_relied_on
                                  ? anything()
                                  : relied_on(pl->tensors[n]->type, dst->type,
                                              isfinite(right.value) ? rounded(right) : right);
        }
}

static void expect_binary(const plan *pl, const operand *output, chunk part, interval *expected) {
    const qb_tensor *dst = &output->tensor;
    qb_binary op = operation_of(pl);
    double values[CHUNK];
    read_scaled(pl, 0, dst, part, expected);
    if (op != QB_SELECT && !plan_find(pl, QB_SCALES, QB_SRC1)) {
        read_initial(&pl->operands[1], dst, part, values);
        binary_intervals(op, values, part.count, expected);
    } else {
        interval second[CHUNK];
        read_scaled(pl, 1, dst, part, second);
        read_optional(pl, QB_SRC, 2, 0, dst, part, values);
        for (int i = 0; i < part.count; i++)
            expected[i] = op == QB_SELECT ? either(values[i] != 0, expected[i], second[i])
                                          : binary_of_intervals(op, expected[i], second[i]);
    }
    apply_epilogue(pl, output, part, expected);
    expect_special_results(pl, output, part, expected);
}

const checker binary_checker = {
    .fill_spec = binary_fill_spec, .expect = expect_binary, .reference = reference_element};
