/* The parametric ReLU: the formulas, and then their error bounds. */
#include "references/prelu.h"

#include "references/binary.h"
#include "references/common/vectorize.h"

double reference_prelu(double src, double weight) { return src > 0 ? src : weight * src; }

double reference_prelu_backward(double src, double weight, double diff_dst) {
    return src > 0 ? diff_dst : weight * diff_dst;
}

double reference_prelu_weight_gradient(const double *src, const double *diff_dst, int64_t n) {
    double sum = 0;
    for (int64_t i = 0; i < n; i++)
        sum += diff_dst[i] * fmin(src[i], 0);
    return sum;
}

/* The bounds. */
VECTORIZED static void prelu_loop(const double *src, const double *weights, const double *x,
                                  int count, interval *restrict y) {
    for (int i = 0; i < count; i++) {
        interval read = rounded(exactly(x[i]));
        y[i] = either(is_in_f32_range(read), either(src[i] > 0, read, times(read, weights[i])),
                      anything());
    }
}

void prelu_intervals(const double *src, const double *weights, const double *x, int count,
                     interval *y) {
    prelu_loop(src, weights, x, count, y);
}

/* Off the grid, a term's two factors may round as they are read, and so may their product. */
interval prelu_weight_gradient_interval(double n, double step, double sum, double size) {
    return summed(sum, size, size <= 0x1p24 * step ? 0 : sum_roundings(n, 3, false));
}
