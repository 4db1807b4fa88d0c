#include "faulty.h"

#include "references/common/vectorize.h"

/* Element (i, j) is at i * row + j * column. */
typedef struct {
    const double *values;
    int64_t row, column;
} matrix;

/* a times the transpose of b, in the shape of `out` with its inner dims flattened. */
VECTORIZED static double *product(const kernel *k, matrix a, matrix b, int64_t depth,
                                  const qb_tensor *out) {
    int64_t count = qb_element_count(out), columns = count / MAX(out->dims[0], 1);
    double *x = g_new0(double, (size_t)count + 1);
    bool is_faulty = k->fault.kind >= FAULT_drop_term && k->fault.kind <= FAULT_clamp_total;
    double *line = g_new(double, (size_t)columns + 1);
    for (int64_t j = 0; j < depth; j++) {
        for (int64_t c = 0; c < columns; c++)
            line[c] = b.values[c * b.row + j * b.column];
        for (int64_t row = 0; row < out->dims[0]; row++) {
            double left = a.values[row * a.row + j * a.column], *totals = x + row * columns;
            if (is_faulty)
                for (int64_t c = 0; c < columns; c++)
                    totals[c] = accumulate(k, totals[c], left * line[c], j);
            else
                for (int64_t c = 0; c < columns; c++)
                    totals[c] += left * line[c];
        }
    }
    g_free(line);
    return x;
}

static void forward(const kernel *k, const qb_tensor *dst) {
    const qb_tensor *src = qb_find(k->op, QB_SRC, 0);
    int64_t depth = qb_element_count(src) / MAX(src->dims[0], 1);
    g_autofree double *a = load_centred(k, QB_SRC), *b = load_centred(k, QB_WEIGHTS);
    g_autofree double *x = product(k, (matrix){a, depth, 1}, (matrix){b, depth, 1}, depth, dst);
    g_autofree double *bias = load_over(k, QB_BIAS, 0, 0, dst);
    if (planted(k, FAULT_scaled_bias))
        apply_scales(k, QB_SRC, dst, bias);
    apply_scales(k, QB_SRC, dst, x);
    apply_scales(k, QB_WEIGHTS, dst, x);
    for (int64_t i = 0, count = qb_element_count(dst); i < count; i++)
        x[i] += bias[i];
    finish(k, dst, x);
}

static void backward(const kernel *k, const qb_tensor *diff_dst) {
    const qb_tensor *diff_src = qb_find(k->op, QB_DIFF_SRC, 0);
    const qb_tensor *out = diff_src ? diff_src : qb_find(k->op, QB_DIFF_WEIGHTS, 0);
    const qb_tensor *diff_bias = qb_find(k->op, QB_DIFF_BIAS, 0);
    int64_t rows = diff_dst->dims[0], channels = diff_dst->dims[1];
    g_autofree double *gradient = load(k, diff_dst);
    g_autofree double *other = load(k, qb_find(k->op, diff_src ? QB_WEIGHTS : QB_SRC, 0));
    matrix a = diff_src ? (matrix){gradient, channels, 1} : (matrix){gradient, 1, channels};
    matrix b = {other, 1, qb_element_count(out) / MAX(out->dims[0], 1)};
    g_autofree double *x = product(k, a, b, diff_src ? channels : rows, out);
    save(k, out, x);
    if (diff_bias) {
        g_autofree double *sums = product(k, a, (matrix){&(double){1}}, rows, diff_bias);
        save(k, diff_bias, sums);
    }
}

void compute_inner_product(const kernel *k) {
    const qb_tensor *dst = qb_find(k->op, QB_DST, 0);
    if (dst)
        forward(k, dst);
    else
        backward(k, qb_find(k->op, QB_DIFF_DST, 0));
}
