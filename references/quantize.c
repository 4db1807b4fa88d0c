/* Quantization (reorder): the formula, its error bound, and loops over many elements. */
#include "references/quantize.h"

#include "references/common/vectorize.h"

double reference_quantize(const quantize_arrays *in, int i) {
    double x = in->src_scales[i] * (in->src[i] - in->src_zero_points[i]);
    if (in->sum_scale != 0)
        x += in->sum_scale * (in->old_dst[i] - in->sum_zero_point);
    return x / in->dst_scales[i] + in->dst_zero_points[i];
}

/* The bound is the same formula in the interval arithmetic of common/interval.h, where each step
 * that may round in f32 widens the interval. It must cover every order that a kernel may choose. */

/* x * scale / divisor. If a kernel takes it in two steps, the first may underflow to zero, and the
 * second then magnifies what was lost. */
static inline interval times_ratio(interval x, double scale, double divisor) {
    double a = fabs(scale), b = 1 / fabs(divisor), first_step = fabs(x.value) * smaller(a, b);
    bool underflows = (first_step > 0) & (first_step < FLT_MIN) & (a != 1) & (b != 1);
    return widened(multiplied(x, factor_of(scale, 1, divisor)),
                   underflows ? FLT_MIN * larger(a, b) : 0);
}

static inline interval quantize_interval(quantize_arrays in, int i, bool has_sum) {
    interval centred = added(rounded(exactly(in.src[i])), rounded(exactly(-in.src_zero_points[i])));
    /* A kernel may divide the sum by the dst scale, or each of its terms. The second has the larger
     * error, so it bounds both. */
    interval x = times_ratio(centred, in.src_scales[i], in.dst_scales[i]);
    interval shift = rounded(exactly(in.dst_zero_points[i]));
    if (!has_sum)
        return added(x, shift);
    interval old = times_ratio(rounded(exactly(in.old_dst[i] - in.sum_zero_point)), in.sum_scale,
                               in.dst_scales[i]);
    /* The old dst and the zero point may be added in either order. */
    return hull(added(added(x, old), shift), added(added(x, shift), old));
}

/* The loops, which the compiler vectorizes. */

VECTORIZED static void quantize_loop(quantize_arrays in, int count, interval *restrict y) {
    if (in.sum_scale != 0)
        for (int i = 0; i < count; i++)
            y[i] = quantize_interval(in, i, true);
    else
        for (int i = 0; i < count; i++)
            y[i] = quantize_interval(in, i, false);
}

void quantize_intervals(const quantize_arrays *in, int count, interval *y) {
    quantize_loop(*in, count, y);
}

VECTORIZED static void conversion_loop(const double *src, int count, interval *restrict y) {
    for (int i = 0; i < count; i++) {
        interval x = rounded(exactly(src[i]));
        y[i] = either(is_in_f32_range(x), x, anything());
    }
}

void conversion_intervals(const double *src, int count, interval *y) {
    conversion_loop(src, count, y);
}
