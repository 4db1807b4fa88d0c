/* The steps that follow from ranges, and the error bounds of arithmetic with them. */
#include "references/ranges.h"

#include "references/common/types.h"

factor range_radius(range r) { return (factor){larger(fabs(r.min), fabs(r.max)), 0}; }

/* A division costs two roundings, as it may go through a reciprocal. */
factor range_step(qb_type type, factor radius, double convention) {
    if (!types[type].is_integer)
        return (factor){1, 0};
    double levels = type == QB_S8 ? convention : type == QB_U8 ? convention + 128 : 0x1p31;
    double step = (radius.value == 0 ? 1 : radius.value) / levels;
    return (factor){step,
                    radius.roundings == 0 && is_power_of_two(step) ? 0 : radius.roundings + 2};
}

static factor combined(double value, factor a, factor b, int cost) {
    double roundings = a.roundings + b.roundings;
    return (factor){value, roundings > 0 ? roundings + cost : 0};
}

factor step_product(factor a, factor b) { return combined(a.value * b.value, a, b, 1); }
static factor step_ratio(factor a, factor b) { return combined(a.value / b.value, a, b, 2); }

interval rescaled(interval x, factor from, factor to) {
    return multiplied(rounded(x), step_ratio(from, to));
}

interval halved_interval(double q) { return around(q, fmod(q, 2)); }

factor channel_step(double radius, double bias, factor src_step, double convention) {
    factor step = range_step(QB_S8, (factor){radius, 0}, convention);
    factor least = {fabs(bias) / src_step.value * 0x1p-30, src_step.roundings + 2};
    return least.value > step.value ? least : step;
}

interval quantized_weight(double weight, factor step) {
    return type_accept(QB_S8, rescaled(exactly(weight), (factor){1, 0}, step));
}

interval biased_accumulator(interval accumulator, factor accumulator_step, double bias,
                            factor bias_step, factor to) {
    interval steps = rescaled(exactly(bias), bias_step, accumulator_step);
    interval whole = {rint(steps.value), floor(steps.low), ceil(steps.high)};
    /* An s32 result is the accumulator itself, and nothing scales it. */
    factor scale = to.value == accumulator_step.value && to.roundings == accumulator_step.roundings
                       ? (factor){1, 0}
                       : step_ratio(accumulator_step, to);
    /* The bias may be scaled ahead of time, and for oneDNN 2.x scaled back: two more roundings. */
    factor bias_scale = {scale.value, scale.roundings > 0 ? scale.roundings + 2 : 0};
    return added(multiplied(rounded(accumulator), scale), multiplied(rounded(whole), bias_scale));
}
