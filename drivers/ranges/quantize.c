/* Quantize, dequantize and requantize, stated in ranges: their plan, data and expected values. */
#include "drivers/ranges/ranges.h"
#include "harness/data/elements.h"
#include "references/common/types.h"

/* Whether dst has a given range, and not that of the data. */
static bool is_calibrated(const plan *pl) {
    return stated(pl, QB_DST_RANGE)->source != RANGE_OF_DATA;
}

static void plan_operator(plan *pl) {
    qb_type src = pl->tensors[0]->type, dst = pl->tensors[1]->type;
    if (types[dst].is_integer ? !is_int8(dst) || (types[src].is_integer && types[src].bits < 8)
                              : !is_int8(src) && src != QB_S32)
        plan_reject(pl, PLAN_INVALID, "ranges convert to s8 or u8, or from s8, u8 or s32");
    if (pl->op.post_op_count > 0)
        plan_reject(pl, PLAN_INVALID, "a conversion by range takes no post-op");
    range_source of_dst = is_calibrated(pl) ? RANGE_GIVEN : RANGE_OF_DATA;
    plan_ranges(pl, (range_source[RANGE_COUNT]){
                        [QB_SRC_RANGE] = types[src].is_integer ? RANGE_GIVEN : NO_RANGE,
                        [QB_DST_RANGE] = types[dst].is_integer ? of_dst : NO_RANGE});
}

static fill_spec choose_fill_spec(const plan *pl, const operand *o, data_kind kind) {
    if (o->tensor.role == QB_RANGE)
        return range_fill_spec(pl, o, kind);
    qb_type src = o->initial_type, dst = pl->tensors[1]->type;
    if (!is_calibrated(pl)) {
        /* The passes differ in their extent, and in the end that sets the step. */
        double size = (src == QB_S32 ? 0x1p24 : is_int8(src) ? 24 : 1) * (4 + pl->pass % 2);
        return pl->pass % 2 ? fill_uniform(src, -size, size * 0.75)
                            : fill_uniform(src, -size / 8, size);
    }
    if (!types[dst].is_integer)
        return fill_uniform(src, -INFINITY, INFINITY);
    double step = stated_step(pl, QB_DST_RANGE, dst) / stated_step(pl, QB_SRC_RANGE, src);
    fill_spec r = fill_spanning(src, kind, typical_size(dst) * step, 0x1p40 * step);
    if (kind == DATA_FULL_RANGE && !types[src].is_integer) {
        fill_add_edge_value(&r, stated(pl, QB_DST_RANGE)->min);
        fill_add_edge_value(&r, stated(pl, QB_DST_RANGE)->max);
    }
    return r;
}

/* The extremes of src, in its own steps. */
static bool find_extremes(plan *pl, buffer_cache *memory) {
    (void)memory;
    const qb_tensor *src = pl->tensors[0];
    int64_t elements = is_calibrated(pl) ? 0 : qb_element_count(src);
    range *found = PREPARED(range, pl);
    *found = elements ? (range){INFINITY, -INFINITY} : (range){0, 0};
    for (int64_t n = 0; n < chunk_count(elements); n++) {
        double values[CHUNK];
        chunk part = nth_chunk(elements, n);
        read_initial(pl->operands, src, part, values);
        for (int i = 0; i < part.count; i++)
            *found = (range){smaller(found->min, values[i]), larger(found->max, values[i])};
    }
    return true;
}

static void expect_output(const plan *pl, const operand *output, chunk part, interval *expected) {
    qb_type src = pl->tensors[0]->type, dst = pl->tensors[1]->type;
    factor from = given_step(pl, QB_SRC_RANGE, src);
    range r = is_calibrated(pl) ? given_range(pl, QB_DST_RANGE) : *PREPARED(const range, pl);
    factor radius = range_radius(r);
    if (!is_calibrated(pl) && types[src].is_integer)
        radius = (factor){radius.value * from.value, from.roundings + 2};

    if (output->tensor.role == QB_DST) {
        double values[CHUNK];
        factor to = range_step(dst, radius, convention_of(pl));
        read_initial(pl->operands, &output->tensor, part, values);
        for (int i = 0; i < part.count; i++)
            expected[i] = rescaled(exactly(values[i]), from, to);
    } else if (dst == QB_U8 && !types[src].is_integer) {
        expect_range(r, part, expected);
    } else {
        expect_symmetric_range(radius, part, expected);
        expected[0] = dst == QB_U8 && part.first == 0 ? exactly(0) : expected[0];
    }
}

const ranged_operator ranged_quantize = {
    plan_operator,
    {.fill_spec = choose_fill_spec, .prepare = find_extremes, .expect = expect_output}};
