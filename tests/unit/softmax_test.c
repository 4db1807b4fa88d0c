/* The softmax reference against MPFR, and its bounds against kernels written here in f32. */
#include "intervals.h"
#include "references/softmax.h"

enum { MAX_LENGTH = 3000, ROWS = 60 };

/* By the textbook formula, which subtracts no maximum. */
static double by_mpfr(bool is_log, const double *src, int n, int i) {
    MPFR_DECL_INIT(sum, 256);
    MPFR_DECL_INIT(term, 256);
    mpfr_set_zero(sum, 1);
    for (int k = 0; k < n; k++) {
        mpfr_set_d(term, src[k], MPFR_RNDN);
        mpfr_exp(term, term, MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    mpfr_set_d(term, src[i], MPFR_RNDN);
    mpfr_exp(term, term, MPFR_RNDN);
    mpfr_div(term, term, sum, MPFR_RNDN);
    if (is_log)
        mpfr_log(term, term, MPFR_RNDN);
    return mpfr_get_d(term, MPFR_RNDN);
}

static void fill(GRand *random, double *values, int n, double low, double high) {
    for (int k = 0; k < n; k++)
        values[k] = random_float(random, low, high);
}

static void forward_agrees_with_mpfr(void **state) {
    double src[40];
    for (int row = 0; row < ROWS; row++) {
        int n = 1 + row % 40;
        fill(*state, src, n, 900 - row, 900 + row);
        for (int is_log = 0; is_log < 2; is_log++) {
            double right = by_mpfr(is_log, src, n, n / 2);
            assert_true(fabs(reference_softmax(is_log, src, n, n / 2) - right) <=
                        1e-13 * (fabs(right) + is_log));
        }
    }
}

/* diff_src[i] is the derivative by src[i] of the sum of diff_dst[k] * dst[k]. */
static void backward_is_the_gradient_of_forward(void **state) {
    enum { N = 7 };
    const double step = 1e-5;
    double src[N], dst[N], diff_dst[N];
    fill(*state, diff_dst, N, -1, 1);
    for (int is_log = 0; is_log < 2; is_log++)
        for (int i = 0; i < N; i++) {
            fill(*state, src, N, -2, 2);
            for (int k = 0; k < N; k++)
                dst[k] = by_mpfr(is_log, src, N, k);
            double slope = 0, middle = src[i];
            for (int side = -1; side <= 1; side += 2) {
                src[i] = middle + side * step;
                for (int k = 0; k < N; k++)
                    slope += side * diff_dst[k] * by_mpfr(is_log, src, N, k) / (2 * step);
            }
            assert_true(fabs(reference_softmax_backward(is_log, dst, diff_dst, N, i) - slope) <
                        1e-8);
        }
}

static interval bound_of_first(bool is_log, const double *src, int n, double max, qb_type interim) {
    static double shifted[MAX_LENGTH];
    static interval e[MAX_LENGTH];
    row_sum row = {0};
    for (int k = 0; k < n; k++)
        shifted[k] = src[k] - max;
    softmax_exponentials(shifted, n, e);
    for (int k = 0; k < n; k++)
        add_exponential(&row, e[k]);
    return softmax_interval(is_log, shifted[0], e[0], softmax_denominator(is_log, &row), interim);
}

/* Summing from left to right is the worst order, and equal terms are the worst data for it. */
static void the_bound_admits_an_f32_kernel(void **state) {
    static double src[MAX_LENGTH];
    for (int row = 0; row < ROWS; row++) {
        int n = 1 + row * (MAX_LENGTH - 1) / ROWS;
        fill(*state, src, n, -2 - row % 3 * 20, 2);
        float max = -INFINITY, sum = 0;
        for (int k = 0; k < n; k++) {
            src[k] = row % 2 && k > 1 ? src[1] : src[k];
            max = fmaxf(max, (float)src[k]);
        }
        for (int k = 0; k < n; k++)
            sum += expf((float)src[k] - max);
        float x = (float)src[0] - max;
        assert_true(
            admits(QB_F32, bound_of_first(false, src, n, max, QB_F32), expf(x) * (1 / sum)));
        assert_true(admits(QB_F32, bound_of_first(true, src, n, max, QB_F32), x - logf(sum)));
    }
}

static void the_bound_is_tight(void **state) {
    (void)state;
    const double src[] = {-0.3F, -1, 0, -2};
    interval y = bound_of_first(false, src, 4, 0, QB_F32);
    assert_true(y.high - y.value < 12 * FLT_EPSILON * y.value);
    double twice_rounded = y.value / exp(src[0]) * type_round(QB_BF16, exp(src[0]));
    assert_false(admits(QB_F32, y, (float)twice_rounded));
    assert_true(admits(QB_F32, bound_of_first(false, src, 4, 0, QB_BF16), (float)twice_rounded));
}

static void a_gradient_on_the_grid_is_exact(void **state) {
    (void)state;
    row_sum row = {0};
    for (int k = 0; k < 100000; k++)
        add_gradient_term(&row, false, 0.0625, k % 4 ? 0.875 : -0.125);
    assert_point(gradient_sum(&row), 3906.25);
    add_gradient_term(&row, false, 0.1F, 1);
    assert_false(is_point(gradient_sum(&row)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(forward_agrees_with_mpfr),
                                       cmocka_unit_test(backward_is_the_gradient_of_forward),
                                       cmocka_unit_test(the_bound_admits_an_f32_kernel),
                                       cmocka_unit_test(the_bound_is_tight),
                                       cmocka_unit_test(a_gradient_on_the_grid_is_exact)};
    return cmocka_run_group_tests(tests, seed_random, free_random);
}
