/* The eltwise intervals hold what plain f32 code gives, and little more. */
#include "references/eltwise.h"
#include "tests/unit/intervals.h"

/* From `tight_low` to `tight_high`, an error of 32 ULPs must lie outside the interval. */
static const struct test_case {
    qb_function f;
    double tight_low, tight_high;
    double slope_low, slope_high; /* the same for the slope */
} test_cases[] = {
    {{QB_RELU, 0.3F}, -1e30, 1e30, -1e30, 1e30},
    {{QB_ELU, 1.7F}, -1e30, -0.3, -15, 1e30},
    {{QB_TANH}, -1e30, 1e30, -1, 1},
    {{QB_LOGISTIC}, -15, 1e30, -15, 1},
    {{QB_EXP}, -15, 15, -15, 15},
    {{QB_SQRT}, 0, 1e30, 0, 1e30},
    {{QB_SQUARE}, 1e-15, 1e15, -1e30, 1e30},
    {{QB_LINEAR, 0.3F, 2}, -3, 1e30, -1e30, 1e30},
    {{QB_LOG}, 100, 1e30, 0, 1e30},
    {{QB_POW, 0.7F, 2.5F}, 1e-10, 1e10, 1e-10, 1e10},
    {{QB_SWISH, 1.702F}, -4, 1e30, -0.3, 1e30},
    {{QB_GELU_ERF}, -0.1, 1e30, -0.1, 1e30},
    {{QB_GELU_TANH}, -1, 1e30, -0.3, 1e30},
    {{QB_MISH}, -1, 1e30, -0.3, 1e30},
    {{QB_SOFT_RELU, 1}, -0.5, 1e30, -15, 1e30},
    {{QB_HARDSWISH, 1.0F / 6, 0.5F}, -2, 1e30, -1, 2.9},
    {{QB_HARDSIGMOID, 0.2F, 0.5F}, -1.5, 1e30, -2, 2},
};

/* The textbook formulas: the function at s in `y[0]`, and its slope in `y[1]`. */
static void in_f32(qb_function f, float s, float y[2]) {
    const float a = f.alpha, b = f.beta, k = 0.7978845608F, c = 0.044715F;
    float e = expf(s), v = 1 / (1 + expf(-a * s)), logistic = 1 / (1 + expf(-s));
    float t = tanhf(s), phi = (1 + erff(s * 0.70710678F)) / 2, line = a * s + b;
    float g = tanhf(k * (s + c * s * s * s)), m = tanhf(log1pf(e)), hard = CLAMP(line, 0, 1);
    bool between = line > 0 && line < 1;
    const float table[ALGORITHM_COUNT][2] = {
        [QB_RELU] = {s > 0 ? s : a * s, s > 0 ? 1 : a},
        [QB_ELU] = {s > 0 ? s : a * (e - 1), s > 0 ? 1 : a * e},
        [QB_TANH] = {t, 1 - t * t},
        [QB_LOGISTIC] = {logistic, logistic * (1 - logistic)},
        [QB_EXP] = {e, e},
        [QB_SQRT] = {sqrtf(s), 1 / (2 * sqrtf(s))},
        [QB_SQUARE] = {s * s, 2 * s},
        [QB_LINEAR] = {fmaf(a, s, b), a},
        [QB_LOG] = {logf(s), 1 / s},
        [QB_POW] = {a * powf(s, b), a * b * powf(s, b - 1)},
        [QB_SWISH] = {s * v, v + a * s * v * (1 - v)},
        [QB_GELU_ERF] = {s * phi, phi + s * expf(-s * s / 2) * k / 2},
        [QB_GELU_TANH] = {s * (1 + g) / 2,
                          (1 + g) / 2 * (1 + s * (1 - g) * k * (1 + 3 * c * s * s))},
        [QB_MISH] = {s * m, m + s * logistic * (1 - m * m)},
        [QB_SOFT_RELU] = {log1pf(expf(a * s)) / a, v},
        [QB_HARDSWISH] = {s * hard, between ? 2 * a * s + b : hard},
        [QB_HARDSIGMOID] = {hard, between ? a : 0},
    };
    memcpy(y, table[f.algorithm], sizeof table[0]);
}

static void check(bool wanted, qb_function f, double s, interval x, float got) {
    if (admits(QB_F32, x, got) != wanted)
        fail_msg("%s at %.9g: %.9g is %s [%.9g, %.9g]", algorithm_names[f.algorithm], s, got,
                 wanted ? "outside" : "inside", x.low, x.high);
}

static void plain_f32_is_admitted(void **state) {
    for (const struct test_case *t = test_cases; t < test_cases + G_N_ELEMENTS(test_cases); t++)
        for (int trial = 0; trial < 8000; trial++) {
            float s = trial % 2 ? random_float(*state, -8, 8) : random_magnitude(*state, -30, 6),
                  y[2];
            float diff_dst = random_float(*state, -4, 4);
            in_f32(t->f, s, y);
            check(true, t->f, s, eltwise_interval(t->f, exactly(s)), y[0]);
            check(true, t->f, s, backward_interval(t->f, s, diff_dst), y[1] * diff_dst);
        }
}

static void check_tight(qb_function f, double s, interval x) {
    for (int ulps = -32; ulps <= 32; ulps += 64)
        check(false, f, s, x, (float)(x.value + ulps * type_ulp(&types[QB_F32], x.value)));
}

static void tens_of_ulps_are_not(void **state) {
    for (const struct test_case *t = test_cases; t < test_cases + G_N_ELEMENTS(test_cases); t++)
        for (int trial = 0; trial < 8000; trial++) {
            double s =
                trial % 2 ? random_float(*state, -16, 16) : random_magnitude(*state, -99, 99);
            if (s >= t->tight_low && s <= t->tight_high)
                check_tight(t->f, s, eltwise_interval(t->f, exactly(s)));
            if (s >= t->slope_low && s <= t->slope_high)
                check_tight(t->f, s, backward_interval(t->f, s, 1));
        }
}

static void absolute_errors_shrink_in_the_tails(void **state) {
    (void)state;
    static const qb_algorithm vanishing[] = {QB_EXP,      QB_LOGISTIC,  QB_SWISH,
                                             QB_GELU_ERF, QB_GELU_TANH, QB_MISH};
    for (size_t i = 0; i < G_N_ELEMENTS(vanishing); i++) {
        qb_function f = {vanishing[i], 1};
        check(false, f, -40, eltwise_interval(f, exactly(-40)), 1e-12F);
        check(false, f, -40, backward_interval(f, -40, 1), 1e-12F);
        check(false, f, -1e30, eltwise_interval(f, exactly(-1e30)), 1e-30F);
    }
    qb_function elu = {QB_ELU, 1};
    check(true, elu, -1e-8, eltwise_interval(elu, exactly(-1e-8)), 0);
    check(false, elu, -1e-20, eltwise_interval(elu, exactly(-1e-20)), -1e-10F);
}

/* As a post-op, a function gets an interval. */
static void images_hold_every_member(void **state) {
    for (const struct test_case *t = test_cases; t < test_cases + G_N_ELEMENTS(test_cases); t++)
        for (int trial = 0; trial < 4000; trial++) {
            double centre = random_float(*state, -8, 8),
                   reach = fabsf(random_magnitude(*state, -18, 2));
            float s = random_float(*state, centre - reach, centre + reach), y[2];
            in_f32(t->f, s, y);
            check(true, t->f, s, eltwise_interval(t->f, hull(around(centre, reach), exactly(s))),
                  y[0]);
        }
}

static void slopes_of_two_factors(void **state) {
    qb_function tanh_dst = {QB_TANH_DST}, logistic_dst = {QB_LOGISTIC_DST};
    for (int trial = 0; trial < 20000; trial++) {
        float d = random_float(*state, 0, 1), diff_dst = random_float(*state, -4, 4);
        d = trial % 2 ? d : (float)type_round(QB_BF16, d);
        interval x = backward_interval(tanh_dst, d, diff_dst);
        check(true, tanh_dst, d, x, diff_dst * (1 - d) * (1 + d));
        check(true, tanh_dst, d, x, diff_dst * (1 - d * d));
        x = backward_interval(logistic_dst, d, diff_dst);
        check(true, logistic_dst, d, x, diff_dst * d * (1 - d));
        check(true, logistic_dst, d, x, diff_dst * (d * (1 - d)));
    }
}

static void kinks(void **state) {
    (void)state;
    static const struct {
        qb_function f;
        double at, slope;
    } rows[] = {{{QB_RELU, 0.25F}, 0, 0.25},
                {{QB_RELU_DST, 0.25F}, 0, 0.25},
                {{QB_ELU, 2}, 0, 2},
                {{QB_ELU_DST, 2}, 0, 2},
                {{QB_ABS}, 0, 0},
                {{QB_CLIP, -1, 6}, -1, 0},
                {{QB_CLIP, -1, 6}, 6, 1},
                {{QB_CLIP_V2, -1, 6}, -1, 0},
                {{QB_CLIP_V2, -1, 6}, 6, 0},
                {{QB_CLIP_V2_DST, -1, 6}, 6, 0},
                {{QB_HARDSIGMOID, 0.25F, 0.5F}, -2, 0},
                {{QB_HARDSIGMOID, 0.25F, 0.5F}, 2, 0},
                {{QB_HARDSWISH, 0.25F, 0.5F}, -2, 0},
                {{QB_HARDSWISH, 0.25F, 0.5F}, 2, 1},
                {{QB_SQRT}, 0, INFINITY},
                {{QB_POW, 3, 0}, 0, 0},
                {{QB_POW, 3, 1}, 0, 3},
                {{QB_POW, 3, 2}, 0, 0},
                {{QB_POW, 3, 0.5F}, 0, INFINITY}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        qb_function f = rows[i].f;
        interval x;
        eltwise_bounds[f.algorithm].slope(&rows[i].at, 1, f.alpha, f.beta, &x);
        assert_true(x.value == rows[i].slope);
        assert_true(reference_eltwise_backward(f, rows[i].at, 1) == rows[i].slope);
        assert_true(is_point(x) || x.high - x.low < 1e-5);
    }
}

static interval forward(qb_type type, qb_function f, double s) {
    return type_accept(type, eltwise_interval(f, rounded(exactly(s))));
}

static void worked_values(void **state) {
    (void)state;
    assert_point(forward(QB_F32, (qb_function){QB_POW, 3, 0}, 0), 3);
    assert_point(forward(QB_F32, (qb_function){QB_ROUND}, 2.5), 2);
    assert_point(forward(QB_F32, (qb_function){QB_ROUND}, -3.5), -4);
    assert_point(forward(QB_F32, (qb_function){QB_LOG}, 0), -INFINITY);
    assert_point(forward(QB_F32, (qb_function){QB_SQRT}, -1), NAN);
    assert_point(forward(QB_F32, (qb_function){QB_EXP}, 89), INFINITY);
    assert_point(forward(QB_S8, (qb_function){QB_RELU, 0.5F}, -1), 0);
    assert_point(forward(QB_S8, (qb_function){QB_RELU, 0.5F}, -3), -2);
    assert_point(forward(QB_S8, (qb_function){QB_RELU, 0.5F}, -5), -2);
    /* Some releases of oneDNN get these two wrong. */
    interval saturated = forward(QB_S32, (qb_function){QB_RELU}, INT32_MAX);
    assert_true(saturated.low > INT32_MAX - 256 && saturated.high == INT32_MAX);
    interval top = forward(QB_F32, (qb_function){QB_GELU_ERF}, 3e38F);
    assert_true(top.value == 3e38F && !type_admits(top, INFINITY));
    /* s^-2 overflows before alpha brings it back. */
    assert_true(is_anything(backward_interval((qb_function){QB_POW, 0.7F, -1}, 5.2e-20F, 1)));
    assert_non_null(invalid_parameters_reason((qb_function){QB_CLIP, 2, 1}));
    assert_non_null(invalid_parameters_reason((qb_function){QB_ELU_DST, -1}));
    assert_non_null(invalid_parameters_reason((qb_function){QB_SOFT_RELU, 0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_f32_is_admitted),
        cmocka_unit_test(tens_of_ulps_are_not),
        cmocka_unit_test(absolute_errors_shrink_in_the_tails),
        cmocka_unit_test(images_hold_every_member),
        cmocka_unit_test(slopes_of_two_factors),
        cmocka_unit_test(kinks),
        cmocka_unit_test(worked_values),
    };
    return cmocka_run_group_tests(tests, seed_random, free_random);
}
