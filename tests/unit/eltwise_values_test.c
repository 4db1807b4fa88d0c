/* Each eltwise formula and its fast path against MPFR. Slopes are checked against difference
 * quotients of the forward formula, so no derivative is written down twice. */
#include "references/eltwise.h"
#include "tests/unit/intervals.h"

enum { BITS = 320 };
#define N MPFR_RNDN

static const qb_function functions[] = {{QB_RELU},
                                        {QB_RELU, -0.3F},
                                        {QB_ELU, 1},
                                        {QB_ELU, 1.7F},
                                        {QB_TANH},
                                        {QB_LOGISTIC},
                                        {QB_EXP},
                                        {QB_SQRT},
                                        {QB_CLIP_V2, -0.3F, 6},
                                        {QB_CLIP, -0.3F, 6},
                                        {QB_ABS},
                                        {QB_SQUARE},
                                        {QB_LINEAR, 0.3F, -2},
                                        {QB_LOG},
                                        {QB_POW, 0.3F, 0},
                                        {QB_POW, 0.3F, 1},
                                        {QB_POW, 1, 2},
                                        {QB_POW, -2, 3},
                                        {QB_POW, 1, -1},
                                        {QB_POW, 3, 0.5F},
                                        {QB_POW, 1, 0.3F},
                                        {QB_SWISH, 1},
                                        {QB_SWISH, -1.702F},
                                        {QB_GELU_ERF},
                                        {QB_GELU_TANH},
                                        {QB_MISH},
                                        {QB_ROUND},
                                        {QB_SOFT_RELU, 1},
                                        {QB_SOFT_RELU, -0.3F},
                                        {QB_HARDSWISH, 1.0F / 6, 0.5F},
                                        {QB_HARDSWISH, -0.7F, 0.2F},
                                        {QB_HARDSIGMOID, 0.2F, 0.5F},
                                        {QB_RELU_DST, 0.3F},
                                        {QB_ELU_DST, 1.7F},
                                        {QB_TANH_DST},
                                        {QB_LOGISTIC_DST},
                                        {QB_EXP_DST},
                                        {QB_SQRT_DST},
                                        {QB_CLIP_V2_DST, -0.3F, 6}};

static void clamp(mpfr_t y, double low, double high) {
    if (mpfr_cmp_d(y, low) < 0)
        mpfr_set_d(y, low, N);
    if (mpfr_cmp_d(y, high) > 0)
        mpfr_set_d(y, high, N);
}

static void affine(mpfr_t y, double a, double b) {
    mpfr_mul_d(y, y, a, N);
    mpfr_add_d(y, y, b, N);
}

/* y = f(s). Cases that break out of the switch are multiplied by s. */
static void evaluate(mpfr_t y, qb_function f, const mpfr_t s) {
    MPFR_DECL_INIT(t, BITS);
    double a = f.alpha, b = f.beta;
    mpfr_set(y, s, N);
    switch (base_algorithm(f.algorithm)) {
    case QB_ELU:
        if (mpfr_sgn(s) <= 0)
            mpfr_expm1(y, s, N);
        /* fall through */
    case QB_RELU:
        affine(y, mpfr_sgn(s) > 0 ? 1 : a, 0);
        return;
    case QB_TANH:
        mpfr_tanh(y, s, N);
        return;
    case QB_LOGISTIC:
        mpfr_exp(y, s, N);
        mpfr_add_ui(t, y, 1, N);
        mpfr_div(y, y, t, N);
        return;
    case QB_EXP:
        mpfr_exp(y, s, N);
        return;
    case QB_SQRT:
        mpfr_sqrt(y, s, N);
        return;
    case QB_CLIP:
    case QB_CLIP_V2:
        clamp(y, a, b);
        return;
    case QB_ABS:
        mpfr_abs(y, s, N);
        return;
    case QB_SQUARE:
        break;
    case QB_LINEAR:
        affine(y, a, b);
        return;
    case QB_LOG:
        mpfr_log(y, s, N);
        return;
    case QB_POW:
        mpfr_set_d(t, b, N);
        mpfr_pow(y, s, t, N);
        affine(y, a, 0);
        return;
    case QB_ROUND:
        mpfr_roundeven(y, s);
        return;
    case QB_SOFT_RELU:
        affine(y, a, 0);
        mpfr_exp(y, y, N);
        mpfr_log1p(y, y, N);
        mpfr_div_d(y, y, a, N);
        return;
    case QB_HARDSIGMOID:
        affine(y, a, b);
        clamp(y, 0, 1);
        return;
    case QB_HARDSWISH:
        evaluate(y, (qb_function){QB_HARDSIGMOID, f.alpha, f.beta}, s);
        break;
    case QB_SWISH:
        mpfr_mul_d(t, s, a, N);
        evaluate(y, (qb_function){QB_LOGISTIC}, t);
        break;
    case QB_GELU_ERF:
        mpfr_sqrt_ui(t, 2, N);
        mpfr_div(y, s, t, N);
        mpfr_erf(y, y, N);
        affine(y, 0.5, 0.5);
        break;
    case QB_GELU_TANH:
        mpfr_sqr(y, s, N);
        affine(y, 0.044715, 1);
        mpfr_mul(y, y, s, N);
        mpfr_const_pi(t, N);
        mpfr_ui_div(t, 2, t, N);
        mpfr_sqrt(t, t, N);
        mpfr_mul(y, y, t, N);
        mpfr_tanh(y, y, N);
        affine(y, 0.5, 0.5);
        break;
    case QB_MISH:
        evaluate(y, (qb_function){QB_SOFT_RELU, 1}, s);
        mpfr_tanh(y, y, N);
        break;
    default:
        fail_msg("no formula for %s", algorithm_names[f.algorithm]);
    }
    mpfr_mul(y, y, s, N);
}

/* f(s), and its slope between s and a point 2^-80 of it away. */
static double right_value(qb_function f, double at, double *slope) {
    MPFR_DECL_INIT(s, BITS);
    MPFR_DECL_INIT(y, BITS);
    MPFR_DECL_INIT(rise, BITS);
    mpfr_set_d(s, at, N);
    evaluate(y, f, s);
    mpfr_add_d(s, s, at * 0x1p-80, N);
    evaluate(rise, f, s);
    mpfr_sub(rise, rise, y, N);
    *slope = mpfr_get_d(rise, N) / (at * 0x1p-80);
    return mpfr_get_d(y, N);
}

/* The plain formula must be right to 12 digits, except where a slope cancels to nearly 0. The
 * fast path's error must be nothing beside its bound, and beside an f32's ULP. */
static void check(qb_function f, double s, double plain, interval x, double right, double slack) {
    if (!same_value(plain, right) &&
        !(fabs(plain - right) <= 1e-12 * fabs(right) + 1e-9 * (x.high - x.low) + slack))
        fail_msg("plain %s:%g:%g at %a is %a, not %a", algorithm_names[f.algorithm], f.alpha,
                 f.beta, s, plain, right);
    if (!same_value(x.value, right) &&
        !(fabs(x.value - right) <= 0x1p-36 * fabs(right) + 1e-6 * (x.high - x.low) + slack))
        fail_msg("%s:%g:%g at %a is %a, not %a", algorithm_names[f.algorithm], f.alpha, f.beta, s,
                 x.value, right);
}

static void values_and_slopes(void **state) {
    uint64_t covered = 0;
    for (const qb_function *f = functions; f < functions + G_N_ELEMENTS(functions); f++) {
        covered |= UINT64_C(1) << f->algorithm;
        assert_null(invalid_parameters_reason(*f));
        for (int trial = 0; trial < 200; trial++) {
            double s = trial % 2 ? random_float(*state, -8, 8) : random_magnitude(*state, -30, 7);
            double slope, right = right_value(*f, s, &slope);
            check(*f, s, reference_eltwise(*f, s), eltwise_interval(*f, exactly(s)), right, 1e-45);
            if (f->algorithm == QB_ROUND || isnan(right) || fabs(slope) > FLT_MAX / 4)
                continue;
            /* A dst has been rounded to a double. */
            bool from_dst = works_from_dst(f->algorithm);
            double data = from_dst ? right : s;
            check(*f, s, reference_eltwise_backward(*f, data, -3), backward_interval(*f, data, -3),
                  -3 * slope, from_dst ? 1e-14 : 1e-45);
        }
    }
    assert_int_equal(covered, (UINT64_C(1) << ALGORITHM_COUNT) - 1);
}

/* What the image of an interval rests on: the slope changes sign only at a special input. */
static void monotonic_between_critical_inputs(void **state) {
    (void)state;
    for (const qb_function *f = functions; f < functions + G_N_ELEMENTS(functions); f++) {
        double before, after;
        critical_inputs critical = eltwise_critical_inputs(*f);
        for (int step = -32; step < 32; step++) {
            double low = step / 4.0 + 0.01, high = low + 0.25;
            right_value(*f, low, &before);
            right_value(*f, high, &after);
            bool explained = !(before * after < 0);
            for (int i = 0; i < critical.count && !explained; i++) {
                double left, right, x = critical.at[i];
                right_value(*f, x - 1e-12, &left);
                right_value(*f, x + 1e-12, &right);
                explained = low < x && x < high && left * right < 0;
            }
            if (!explained)
                fail_msg("%s turns between %g and %g", algorithm_names[f->algorithm], low, high);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_slopes),
        cmocka_unit_test(monotonic_between_critical_inputs),
    };
    return cmocka_run_group_tests(tests, seed_random, free_random);
}
