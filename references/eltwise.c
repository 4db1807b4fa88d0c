/* From the formulas at a point (eltwise_formulas.c) to their images of an interval. */
#include "references/eltwise.h"

#include "references/common/vectorize.h"

int eltwise_landmarks(qb_function f, double landmarks[MAX_LANDMARKS]) {
    const double ln_flt_max = 88.72283905206835, ln_flt_min = -87.3365447505531;
    double a = f.alpha, b = f.beta;
    int count = 0;
    landmarks[count++] = 0;
    switch (plain_algorithm(f.algorithm)) {
    case QB_CLIP:
    case QB_CLIP_V2:
        landmarks[count++] = a;
        landmarks[count++] = b;
        break;
    case QB_HARDSWISH:
    case QB_HARDSIGMOID:
        if (a != 0) {
            landmarks[count++] = -b / a;
            landmarks[count++] = (1 - b) / a;
            landmarks[count++] = -b / (2 * a);
        }
        break;
    case QB_SWISH:
        landmarks[count++] = a != 0 ? -1.278464542761074 / a : 0;
        break;
    case QB_GELU_ERF:
        landmarks[count++] = -0.751791524693564;
        break;
    case QB_GELU_TANH:
        landmarks[count++] = -0.752461422071016;
        break;
    case QB_MISH:
        landmarks[count++] = -1.192431214515495;
        break;
    case QB_ELU:
    case QB_EXP:
    case QB_LOGISTIC:
    case QB_SOFT_RELU:
        landmarks[count++] = ln_flt_max;
        landmarks[count++] = ln_flt_min;
        break;
    default:
        landmarks[count++] = 1;
    }
    return count;
}

static interval forward(qb_function f, double s) {
    interval y;
    algorithms[f.algorithm].forward(&s, 1, f.alpha, f.beta, &y);
    return y;
}

interval reference_eltwise(qb_function f, interval x) {
    if (!is_ordinary(x))
        return anything();
    interval y = forward(f, x.value);
    if (is_point(x))
        return y;
    /* Between its landmarks each function is monotonic. One that is exact at the points tried may
     * still round between them. */
    y = hull(hull(y, forward(f, x.low)), forward(f, x.high));
    double landmarks[MAX_LANDMARKS];
    for (int i = eltwise_landmarks(f, landmarks) - 1; i >= 0; i--)
        if (x.low < landmarks[i] && landmarks[i] < x.high) {
            interval there = forward(f, landmarks[i]);
            y = is_ordinary(there) ? hull(y, there) : anything();
        }
    return is_anything(y) ? anything() : y;
}

static inline bool is_plain_f32(double x) {
    double size = fabs(x);
    return ((double)(float)x == x) & (size <= FLT_MAX) & ((size >= FLT_MIN) | (x == 0));
}

VECTORIZED static bool all_plain_f32(const double *values, int count) {
    int64_t plain = 0;
    for (int i = 0; i < count; i++)
        plain += is_plain_f32(values[i]);
    return plain == count;
}

void reference_eltwise_each(qb_function f, const double *src, int count, interval *y) {
    algorithms[f.algorithm].forward(src, count, f.alpha, f.beta, y);
    if (all_plain_f32(src, count))
        return;
    for (int i = 0; i < count; i++)
        if (!is_plain_f32(src[i]))
            y[i] = reference_eltwise(f, rounded(exactly(src[i])));
}

void reference_eltwise_backward_each(qb_function f, const double *data, const double *diff_dst,
                                     int count, interval *y) {
    algorithms[f.algorithm].slope(data, count, f.alpha, f.beta, y);
    /* These slopes have two factors, and a kernel may multiply diff_dst by each in turn. */
    bool in_two_steps = f.algorithm == QB_TANH_DST || f.algorithm == QB_LOGISTIC_DST;
    for (int i = 0; i < count; i++) {
        factor by = {diff_dst[i], in_two_steps && !fits_f32(y[i].value * diff_dst[i])};
        y[i] = isfinite(data[i]) ? multiplied(y[i], by) : anything();
    }
}

interval reference_eltwise_backward(qb_function f, double data, double diff_dst) {
    interval y;
    reference_eltwise_backward_each(f, &data, &diff_dst, 1, &y);
    return y;
}
