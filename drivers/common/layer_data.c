/* Chooses the sizes of a layer's data, so that errors in a long sum stay visible. */
#include "drivers/common/layer.h"
#include "drivers/common/layer_check.h"
#include "harness/data/special_values.h"
#include "harness/problem/layout.h"
#include "references/common/types.h"
#include "references/convolution.h"

/* bf16 holds every integer up to this. */
enum { BF16_INTEGERS = 256 };

static bool in_integers(const plan *pl) {
    return types[pl->tensors[0]->type].is_integer && types[pl->tensors[1]->type].is_integer;
}

/* The largest product of two factors on exact data. A float sum must stay exact. An 8-bit
 * result should mostly stay short of saturation, which would hide any error: K terms of at most P
 * add up to about P sqrt(K) / 3. */
static double largest_term(const plan *pl, const layer_sums *s) {
    double length = (double)MAX(s->sums.length, 1);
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

/* Each special value of the first factor is in a row of its own, and so spoils one row of the
 * result. It must not meet the zeros that kernels pad with, as that gives NaN. So it lies in the
 * middle of a long sum, and the result has no padding. */
void row_specials(const plan *pl, int64_t rows, int64_t row_step, int64_t middle, layer_sums *s) {
    enum { MIN_LENGTH = 64 };
    const qb_tensor *result = pl->tensors[2];
    int64_t results = qb_element_count(result), step = rows / SPECIAL_COUNT;
    if (rows < MIN_FOR_SPECIAL_VALUES || s->sums.length < MIN_LENGTH || results == 0 ||
        qb_element_count(pl->tensors[0]) == 0 || padded_element_count(result) != results)
        return;
    /* The first row, where faults gather, stays without one. */
    s->spoiled = results / rows;
    s->specials =
        (special_places){row_step + middle, step * row_step, s->spoiled, step * s->spoiled};
}

static double largest_zero_point(const plan *pl, qb_role tensor) {
    const quantizer *q = &pl->problem->zero_points.of[tensor];
    return q->mask ? ZERO_POINT_SIZE : fabs(common_zero_point(pl, tensor));
}

static fill_spec exact_factor(const plan *pl, const operand *o, double term) {
    /* The second factor is the large tensor: with few choices of size, problems share it. */
    double second = term > 256 ? 32 : term >= 16 ? 4 : 1;
    double size = o == pl->operands ? larger(binade(term / second), 1) : second;
    /* Compressed weights take as many values as stay exact when they become bf16. */
    if (o != pl->operands && decompresses_weights(pl) && types[o->initial_type].is_integer &&
        types[pl->tensors[2]->type].bits > 8)
        size = larger(BF16_INTEGERS - largest_zero_point(pl, QB_WEIGHTS), 1);
    return fill_grid(o->initial_type, 1, -size, size);
}

fill_spec layer_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    qb_type type = o->initial_type;
    if (!o->is_reduced) {
        bool is_wide =
            type == QB_S32 && kind == DATA_FULL_RANGE && types[pl->tensors[2]->type].bits > 8;
        return fill_default(type, kind, is_wide ? 0x1p20 : 32);
    }
    layer_sums s = sums_of(pl);
    double term = largest_term(pl, &s);
    fill_spec spec = in_integers(pl) && (kind != DATA_EXACT || term > 64 * 64)
                         ? int8_factor(pl, o, kind)
                     : kind == DATA_EXACT ? exact_factor(pl, o, term)
                                          : fill_default(type, kind, 1);
    if (o == pl->operands && takes_special_values(o, kind))
        spec.specials = s.specials;
    /* A kernel that halves the weights and doubles the sum is right only for even ones. */
    if (o != pl->operands && s.halves_weights && pl->int8_pairs_saturate && in_integers(pl) &&
        pl->tensors[0]->type == QB_S8)
        return fill_grid(type, 2, smaller(spec.low, -2), larger(spec.high, 2));
    return spec;
}

static double roundoff_of(qb_type type) {
    return types[type].is_integer ? UNIT_ROUNDOFF
                                  : larger(UNIT_ROUNDOFF, two_to(-1 - types[type].mantissa_bits));
}

static bool scales_exactly(const plan *pl, qb_role tensor) {
    const operand *o = plan_find(pl, QB_SCALES, (int)tensor);
    return !o || (o->tensor.mask ? o->has_exact_scales : is_power_of_two(common_scale(pl, tensor)));
}

/* The relative error of a factor's element as it enters the sum. */
static double input_roundoff(const plan *pl, bool scales_terms) {
    const qb_op *op = &pl->op;
    qb_type src = pl->tensors[0]->type;
    double narrowing = decompresses_weights(pl) ? roundoff_of(src) : 0;
    /* tf32 has the mantissa of f16. */
    if ((src == QB_F32 || decompresses_weights(pl)) && op->fpmath != QB_FPMATH_STRICT)
        narrowing = larger(narrowing,
                           roundoff_of(op->fpmath == QB_FPMATH_BF16 || op->fpmath == QB_FPMATH_ANY
                                           ? QB_BF16
                                           : QB_F16));
    if (pl->has_exact_data && largest_zero_point(pl, QB_WEIGHTS) < BF16_INTEGERS &&
        (!decompresses_weights(pl) || scales_exactly(pl, QB_WEIGHTS)))
        narrowing = 0;
    return narrowing + (scales_terms ? UNIT_ROUNDOFF : 0);
}

/* The size of an integer factor's mean, plus that of its zero point. */
static double offset_size(const plan *pl, qb_role tensor) {
    const qb_tensor *t = pl->tensors[tensor];
    return largest_zero_point(pl, tensor) +
           larger((types[t->type].lowest + types[t->type].highest) / 2, 1);
}

/* AMX kernels sum the stored values, and correct for the zero points in f32, by up to six
 * roundings. These are exact while the sum and the corrections stay within 2^24. Each has a part
 * that grows with the length, and a random part, of which this takes six standard deviations. */
static double zero_point_error(const plan *pl, double length) {
    const quantizer *zero_points = pl->problem->zero_points.of;
    if (pl->tensors[2]->role != QB_DST ||
        !(zero_points[QB_SRC].given || zero_points[QB_WEIGHTS].given))
        return 0;
    double src = offset_size(pl, QB_SRC), weights = offset_size(pl, QB_WEIGHTS);
    double size = length * src * weights + 512 * sqrt(length) * (src + weights + 64);
    return size > 0x1p24 ? rounding_error(size, 6) : 0;
}

accumulator_spec layer_accumulator(const plan *pl, const layer_sums *s) {
    const qb_op *op = &pl->op;
    const quantizer *scales = pl->problem->scales.of, *zero_points = pl->problem->zero_points.of;
    bool scales_terms = inner_quantizer(pl, QB_SCALES, QB_SRC) ||
                        inner_quantizer(pl, QB_SCALES, QB_WEIGHTS) ||
                        (s->scales_early && (scales[QB_SRC].given || scales[QB_WEIGHTS].given));
    accumulator_spec how = {.length = s->sums.length,
                            .in_integers = in_integers(pl) && !scales_terms && !pl->uses_winograd,
                            .sum_roundoff = UNIT_ROUNDOFF,
                            .input_roundoff = input_roundoff(pl, scales_terms)};
    how.is_exact_data = pl->has_exact_data && (double)how.length <= MAX_EXACT_SUM &&
                        !in_integers(pl) && !scales_terms && !decompresses_weights(pl) &&
                        !pl->uses_winograd && !zero_points[QB_SRC].given &&
                        !zero_points[QB_WEIGHTS].given;
    if (op->accumulation == QB_ACCUMULATE_RELAXED || op->accumulation == QB_ACCUMULATE_ANY)
        how.sum_roundoff =
            larger(roundoff_of(pl->tensors[0]->type), roundoff_of(pl->tensors[2]->type));
    else if (op->accumulation == QB_ACCUMULATE_F16)
        how.sum_roundoff = roundoff_of(QB_F16);
    if (how.in_integers)
        how.least_error = zero_point_error(pl, (double)how.length);
    if (pl->uses_winograd) {
        data_kind kind = pl->has_exact_data ? DATA_EXACT : DATA_FULL_RANGE;
        /* In int8 it keeps too few bits for any bound. */
        how.least_error =
            in_integers(pl)
                ? INFINITY
                : winograd_error(how.length, layer_fill_spec(pl, &pl->operands[0], kind).high,
                                 layer_fill_spec(pl, &pl->operands[1], kind).high);
    }
    return how;
}
