#include "references/quantize.h"

#include "references/common/vectorize.h"

/* x * scale / divisor. If a kernel takes it in two steps, the first may underflow. */
static inline interval rescaled(interval x, double scale, double divisor) {
    double a = fabs(scale), b = 1 / fabs(divisor), first_step = fabs(x.value) * smaller(a, b);
    bool underflows = (first_step > 0) & (first_step < FLT_MIN) & (a != 1) & (b != 1);
    return widened(multiplied(x, factor_of(scale, 1, divisor)),
                   underflows ? FLT_MIN * larger(a, b) : 0);
}

static inline interval quantized(quantize_arrays in, int i, bool has_sum) {
    interval centred = added(rounded(exactly(in.src[i])), rounded(exactly(-in.src_zero_points[i])));
    /* A kernel may divide the sum or each of its terms. Dividing the terms bounds both. */
    interval x = rescaled(centred, in.src_scales[i], in.dst_scales[i]);
    interval shift = rounded(exactly(in.dst_zero_points[i]));
    if (!has_sum)
        return added(x, shift);
    interval old = rescaled(rounded(exactly(in.old_dst[i] - in.sum_zero_point)), in.sum_scale,
                            in.dst_scales[i]);
    return hull(added(added(x, old), shift), added(added(x, shift), old));
}

VECTORIZED static void quantize_all(quantize_arrays in, int count, interval *restrict y) {
    if (in.sum_scale != 0)
        for (int i = 0; i < count; i++)
            y[i] = quantized(in, i, true);
    else
        for (int i = 0; i < count; i++)
            y[i] = quantized(in, i, false);
}

void quantize_intervals(const quantize_arrays *in, int count, interval *y) {
    quantize_all(*in, count, y);
}

VECTORIZED static void convert_all(const double *src, int count, interval *restrict y) {
    for (int i = 0; i < count; i++) {
        interval x = rounded(exactly(src[i]));
        y[i] = either(is_ordinary(x), x, anything());
    }
}

void conversion_intervals(const double *src, int count, interval *y) { convert_all(src, count, y); }
