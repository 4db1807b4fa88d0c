/* Chooses the sizes of an inner product's data, so that errors in a long sum stay visible. */
#include "drivers/inner_product/inner_product.h"

#include "harness/data/elements.h"
#include "harness/data/special_values.h"
#include "harness/problem/layout.h"
#include "references/common/types.h"

static int64_t reduction_length(const plan *pl) {
    const qb_tensor *left = pl->tensors[0];
    return pl->op.direction == QB_BACKWARD_WEIGHTS ? left->dims[0] : matrix_columns(left);
}

static bool in_integers(const plan *pl) {
    return types[pl->tensors[0]->type].is_integer && types[pl->tensors[1]->type].is_integer;
}

/* The largest product of two factors on exact data. A float sum must stay exact. An 8-bit
 * result should mostly stay short of saturation, which would hide any error: K terms of at most P
 * add up to about P sqrt(K) / 3. */
static double largest_term(const plan *pl) {
    double length = (double)MAX(reduction_length(pl), 1);
    double term = in_integers(pl) ? INFINITY : smaller(MAX_EXACT_SUM / length, 256);
    if (types[pl->tensors[2]->type].bits > 8)
        return term;
    double gain = scale_size(pl, QB_SRC) * scale_size(pl, QB_WEIGHTS) / scale_size(pl, QB_DST);
    return smaller(term, 3 * 80 / sqrt(length) / gain);
}

/* Without VNNI two neighbouring products may saturate in 16 bits. They cannot if the weights keep
 * within [-64, 63], or a u8 source within 127. The exact pass narrows a u8 source, and any other
 * pass narrows the weights. */
static fill_spec int8_factor(const plan *pl, const operand *o, data_kind kind) {
    bool narrows_src = kind == DATA_EXACT && pl->tensors[0]->type == QB_U8;
    bool is_src = o == pl->operands;
    if ((pl->int8_pairs_saturate || kind == DATA_ORDINARY) && is_src == narrows_src)
        return fill_uniform(o->initial_type, -64, is_src ? 127 : 63);
    return fill_uniform(o->initial_type, -INFINITY, INFINITY);
}

/* Each special value of the left factor is in a vector of its own, and so spoils one row of the
 * result. It must not meet the zeros that kernels pad with, as that gives NaN. So it lies in the
 * middle of a long sum, and the result has no padding. */
static special_places factor_specials(const plan *pl) {
    enum { MIN_LENGTH = 64 };
    const qb_tensor *result = pl->tensors[2];
    int64_t length = reduction_length(pl), rows = result->dims[0], step = rows / SPECIAL_COUNT;
    if (rows < MIN_FOR_SPECIAL_VALUES || length < MIN_LENGTH || qb_element_count(result) == 0 ||
        padded_element_count(result) != qb_element_count(result))
        return (special_places){0};
    /* The first row, where faults gather, stays without one. */
    int64_t columns = matrix_columns(result);
    return pl->op.direction == QB_BACKWARD_WEIGHTS
               ? (special_places){length / 2 * rows + 1, step, columns, step * columns}
               : (special_places){length + length / 2, step * length, columns, step * columns};
}

fill_spec inner_product_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    qb_type type = o->initial_type;
    if (!o->is_reduced) {
        bool is_wide =
            type == QB_S32 && kind == DATA_FULL_RANGE && types[pl->tensors[2]->type].bits > 8;
        return fill_default(type, kind, is_wide ? 0x1p20 : 32);
    }
    double term = largest_term(pl);
    if (in_integers(pl) && (kind != DATA_EXACT || term > 64 * 64))
        return int8_factor(pl, o, kind);
    if (kind != DATA_EXACT) {
        fill_spec spec = fill_default(type, kind, 1);
        if (o == pl->operands && takes_special_values(o, kind))
            spec.specials = factor_specials(pl);
        return spec;
    }
    /* The second factor is the large tensor: with few choices of size, problems share it. */
    double second = term > 256 ? 32 : term >= 16 ? 4 : 1;
    double size = o == pl->operands ? larger(binade(term / second), 1) : second;
    return fill_grid(type, 1, -size, size);
}

static double roundoff_of(qb_type type) {
    return types[type].is_integer ? UNIT_ROUNDOFF
                                  : larger(UNIT_ROUNDOFF, two_to(-1 - types[type].mantissa_bits));
}

accumulator_spec inner_product_accumulator(const plan *pl) {
    const qb_op *op = &pl->op;
    qb_type src = pl->tensors[0]->type;
    accumulator_spec how = {.length = reduction_length(pl),
                            .in_integers = in_integers(pl),
                            .sum_roundoff = UNIT_ROUNDOFF};
    how.is_exact_data = pl->has_exact_data && (double)how.length <= MAX_EXACT_SUM &&
                        !plan_find(pl, QB_ZERO_POINTS, QB_SRC) &&
                        !plan_find(pl, QB_ZERO_POINTS, QB_WEIGHTS);
    if (op->accumulation == QB_ACCUMULATE_RELAXED || op->accumulation == QB_ACCUMULATE_ANY)
        how.sum_roundoff = larger(roundoff_of(src), roundoff_of(pl->tensors[2]->type));
    else if (op->accumulation == QB_ACCUMULATE_F16)
        how.sum_roundoff = roundoff_of(QB_F16);
    /* tf32 has the mantissa of f16. */
    if (src == QB_F32 && op->fpmath != QB_FPMATH_STRICT)
        how.input_roundoff = roundoff_of(
            op->fpmath == QB_FPMATH_BF16 || op->fpmath == QB_FPMATH_ANY ? QB_BF16 : QB_F16);
    return how;
}
