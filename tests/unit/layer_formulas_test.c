/* The plain loops of matmul, convolution and deconvolution: against examples that are worked out on
 * paper, and against each other. */
#include "references/convolution.h"
#include "references/matmul.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define VALUES(...) ((const double[]){__VA_ARGS__})
#define DIMS(...) ((const int64_t[]){__VA_ARGS__})
#define RESULTS(...) VALUES(__VA_ARGS__), (int64_t)G_N_ELEMENTS(VALUES(__VA_ARGS__))

/* Row-major arrays by role. Zero points and scales have an entry for each element, or are NULL. */
typedef struct {
    const double *values[QB_DIFF_BIAS], *zero_points[QB_DIFF_BIAS], *scales[QB_DIFF_BIAS];
} arrays;

static double value_at(const void *all, qb_role tensor, int64_t index) {
    return ((const arrays *)all)->values[tensor][index];
}

static double zero_point_at(const void *all, qb_role tensor, int64_t index) {
    const double *zero_points = ((const arrays *)all)->zero_points[tensor];
    return zero_points ? zero_points[index] : 0;
}

static double scale_at(const void *all, qb_role tensor, int64_t index) {
    const double *scales = ((const arrays *)all)->scales[tensor];
    return scales ? scales[index] : 1;
}

static layer_inputs inputs_of(const arrays *all) {
    return (layer_inputs){value_at, zero_point_at, scale_at, all, 1, 1, .epilogue.dst_scale = 1};
}

static void assert_results(const double *got, const double *right, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        if (got[i] != right[i])
            fail_msg("element %d is %g, and not %g", (int)i, got[i], right[i]);
}

enum { MAX_RESULTS = 16 };

static void matmul_gives(layer_inputs in, matmul_dims dims, const int64_t *dst, const double *right,
                         int64_t count) {
    double got[MAX_RESULTS];
    for (int64_t i = 0; i < count; i++) {
        int64_t at[QB_MAX_RANK], rest = i;
        for (int d = dims.rank - 1; d >= 0; rest /= dst[d--])
            at[d] = rest % dst[d];
        got[i] = reference_matmul(&in, dims, at);
    }
    assert_results(got, right, count);
}

static void matmul_multiplies_rows_by_columns(void **state) {
    (void)state;
    arrays a = {{VALUES(1, 2, 3, 4, 5, 6), VALUES(1, -1, 10, 0, 100, 2)}};
    matmul_gives(inputs_of(&a), (matmul_dims){2, DIMS(2, 3), DIMS(3, 2)}, DIMS(2, 2),
                 RESULTS(321, 5, 654, 8));
    matmul_gives(inputs_of(&a), (matmul_dims){2, DIMS(1, 0), DIMS(0, 2)}, DIMS(1, 2),
                 RESULTS(0, 0));
}

static void a_batch_dim_of_1_is_broadcast(void **state) {
    (void)state;
    arrays a = {{VALUES(1, 2, 3, 4), VALUES(1, 10, 100, 1000, -1, 0)}};
    layer_inputs in = inputs_of(&a);
    const int64_t *dst = DIMS(2, 1, 1);
    matmul_gives(in, (matmul_dims){3, DIMS(2, 1, 2), DIMS(2, 2, 1)}, dst, RESULTS(21, 4300));
    matmul_gives(in, (matmul_dims){3, DIMS(2, 1, 2), DIMS(1, 2, 1)}, dst, RESULTS(21, 43));
    matmul_gives(in, (matmul_dims){3, DIMS(1, 1, 2), DIMS(2, 2, 1)}, dst, RESULTS(21, 2100));
    /* Each factor is broadcast along a dim of its own. */
    matmul_gives(in, (matmul_dims){4, DIMS(2, 1, 1, 2), DIMS(1, 3, 2, 1)}, DIMS(2, 3, 1, 1),
                 RESULTS(21, 2100, -1, 43, 4300, -3));
    matmul_gives(in, (matmul_dims){4, DIMS(1, 2, 1, 2), DIMS(3, 1, 2, 1)}, DIMS(3, 2, 1, 1),
                 RESULTS(21, 43, 2100, 4300, -1, -3));
}

static void group_scales_apply_inside_the_sum(void **state) {
    (void)state;
    const matmul_dims dims = {2, DIMS(1, 4), DIMS(4, 1)};
    arrays a = {{VALUES(1, 2, 3, 4), VALUES(5, 6, 7, 8)},
                .zero_points[QB_WEIGHTS] = VALUES(4, 4, 9, 9),
                .scales[QB_WEIGHTS] = VALUES(100, 100, 0.5, 0.5)};
    /* (1 * 1 + 2 * 2) * 100 + (3 * -2 + 4 * -1) * 0.5 */
    matmul_gives(inputs_of(&a), dims, DIMS(1, 1), RESULTS(495));
    a.scales[QB_SRC] = VALUES(2, 2, 10, 10);
    matmul_gives(inputs_of(&a), dims, DIMS(1, 1), RESULTS(950));
}

static void the_bias_is_not_scaled_and_dst_is_quantized_last(void **state) {
    (void)state;
    arrays a = {{VALUES(3), VALUES(2, -2)}};
    layer_inputs in = inputs_of(&a);
    in.src_scale = 2;
    in.weight_scale = 5;
    in.bias = 4;
    const qb_post_op *relu = &(qb_post_op){QB_POST_ELTWISE, {QB_RELU}};
    in.epilogue = (epilogue){1, &relu, .dst_scale = 8, .dst_zero_point = -1};
    matmul_gives(in, (matmul_dims){2, DIMS(1, 1), DIMS(1, 2)}, DIMS(1, 2), RESULTS(7, -1));
}

static convolution_geometry with_products(convolution_geometry s) {
    s.inputs = s.outputs = s.taps = 1;
    for (int d = 0; d < s.spatial_rank; d++) {
        s.inputs *= s.input[d];
        s.outputs *= s.output[d];
        s.taps *= s.windows[d].taps;
    }
    return s;
}

/* One image of one channel with one spatial dim. */
static convolution_geometry line(bool is_deconvolution, int input, int output, qb_window w) {
    return with_products(
        (convolution_geometry){is_deconvolution, 1, 1, 1, 1, 1, {input}, {output}, {w}});
}

typedef double formula(const layer_inputs *in, const convolution_geometry *s, int64_t index);

static void gives(formula *f, const arrays *a, convolution_geometry s, const double *right,
                  int64_t count) {
    layer_inputs in = inputs_of(a);
    double got[MAX_RESULTS];
    for (int64_t i = 0; i < count; i++)
        got[i] = f(&in, &s, i);
    assert_results(got, right, count);
}

/* With these weights, a result's digits are the elements under the taps, and padding is a 0. */
#define DIGITS VALUES(100, 10, 1)

static void a_window_slides_without_a_flip(void **state) {
    (void)state;
    formula *f = reference_convolution;
    arrays a = {{VALUES(1, 2, 3, 4, 5, 6), DIGITS}};
    gives(f, &a, line(false, 5, 3, (qb_window){3, 1}), RESULTS(123, 234, 345));
    gives(f, &a, line(false, 4, 4, (qb_window){3, 1, 0, 1, 1}), RESULTS(12, 123, 234, 340));
    gives(f, &a, line(false, 4, 2, (qb_window){3, 2, 0, 0, 1}), RESULTS(123, 340));
    /* Dilation. */
    gives(f, &a, line(false, 6, 2, (qb_window){3, 1, 1}), RESULTS(135, 246));
    gives(f, &a, line(false, 6, 3, (qb_window){3, 2, 1, 1, 2}), RESULTS(24, 246, 460));
    /* Negative padding leaves out the last element, and wide padding has windows to itself. */
    gives(f, &a, line(false, 6, 2, (qb_window){3, 2, 0, 0, -1}), RESULTS(123, 345));
    gives(f, &a, line(false, 1, 5, (qb_window){3, 1, 0, 3, 3}), RESULTS(0, 1, 10, 100, 0));
}

static void padding_is_not_the_end_of_the_row_before(void **state) {
    (void)state;
    arrays a = {{VALUES(1, 2, 3, 4, 5, 6), VALUES(1000, 100, 10, 1)}};
    convolution_geometry s = {
        false, 1, 1, 1, 1, 2, {2, 3}, {2, 3}, {{2, 1, 0, 0, 1}, {2, 1, 0, 1}}};
    gives(reference_convolution, &a, with_products(s), RESULTS(104, 1245, 2356, 400, 4500, 5600));
}

static void a_group_has_its_own_channels(void **state) {
    (void)state;
    arrays a = {{VALUES(1, 2, 3, 4, 5, 6, 7, 8), VALUES(10, 1, 1, 10, 100, 1, -1, 0)}};
    convolution_geometry s = {false, 2, 2, 2, 2, 1, {1}, {1}, {{1, 1}}};
    gives(reference_convolution, &a, with_products(s), RESULTS(12, 21, 304, -3, 56, 65, 708, -7));
}

static void a_deconvolution_adds_a_window_for_each_element(void **state) {
    (void)state;
    formula *f = reference_convolution;
    arrays a = {{VALUES(1, 2, 3), DIGITS}};
    gives(f, &a, line(true, 2, 4, (qb_window){3, 1}), RESULTS(100, 210, 21, 2));
    gives(f, &a, line(true, 3, 5, (qb_window){3, 2, 0, 1, 1}), RESULTS(10, 201, 20, 302, 30));
    gives(f, &a, line(true, 2, 6, (qb_window){3, 1, 1}), RESULTS(100, 200, 10, 20, 1, 2));
    /* No window reaches the hole, nor the last element, which negative padding adds. */
    gives(f, &a, line(true, 2, 8, (qb_window){3, 4, 0, 0, -1}),
          RESULTS(100, 10, 1, 0, 200, 20, 2, 0));
}

static void padding_and_holes_have_no_zero_point(void **state) {
    (void)state;
    formula *f = reference_convolution;
    arrays a = {{VALUES(8, 9), DIGITS}, .zero_points[QB_SRC] = VALUES(7, 7)};
    gives(f, &a, line(false, 2, 2, (qb_window){3, 1, 0, 1, 1}), RESULTS(12, 120));
    gives(f, &a, line(true, 2, 7, (qb_window){3, 4}), RESULTS(100, 10, 1, 0, 200, 20, 2));
}

static void gradients_follow_the_same_links(void **state) {
    (void)state;
    arrays a = {{VALUES(1, 2, 3, 4), DIGITS, [QB_DIFF_DST] = VALUES(10, 1)}};
    convolution_geometry s = line(false, 4, 2, (qb_window){3, 2, 0, 1, 0});
    gives(reference_convolution_diff_src, &a, s, RESULTS(100, 110, 10, 1));
    gives(reference_convolution_diff_weights, &a, s, RESULTS(2, 13, 24));

    a.values[QB_DIFF_DST] = VALUES(1, 2, 10, 20, 100, 200, 1000, 2000);
    layer_inputs in = inputs_of(&a);
    const double sums[] = {reference_diff_bias(&in, 2, 2, 2, 0),
                           reference_diff_bias(&in, 2, 2, 2, 1)};
    assert_results(sums, RESULTS(303, 3030));
}

enum { GEOMETRIES = 300 };

/* Any sizes are allowed: the padding on the right is whatever they leave. */
static convolution_geometry any_geometry(GRand *random) {
#define UP_TO(most) g_rand_int_range(random, 1, (most) + 1)
    convolution_geometry s = {g_rand_boolean(random)};
    s.mb = UP_TO(2);
    s.groups = UP_TO(2);
    s.ic = UP_TO(3);
    s.oc = UP_TO(3);
    s.spatial_rank = UP_TO(QB_MAX_WINDOWS);
    for (int d = 0; d < s.spatial_rank; d++) {
        s.input[d] = UP_TO(8 - s.spatial_rank);
        s.output[d] = UP_TO(8 - s.spatial_rank);
        s.windows[d].taps = UP_TO(3);
        s.windows[d].stride = UP_TO(3);
        s.windows[d].dilation = UP_TO(2) - 1;
        s.windows[d].left_padding = UP_TO(3) - 1;
    }
    return with_products(s);
}

static int64_t count_of(const convolution_geometry *s, qb_role tensor) {
    return s->groups * (tensor == QB_WEIGHTS ? s->oc * s->ic * s->taps
                        : tensor == QB_SRC   ? s->mb * s->ic * s->inputs
                                             : s->mb * s->oc * s->outputs);
}

static double *any_integers(GRand *random, int64_t count) {
    double *x = g_new(double, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        x[i] = g_rand_int_range(random, -99, 100);
    return x;
}

/* The dot product of a formula's results with the tensor that has their dims. */
static double paired(formula *f, const arrays *a, const convolution_geometry *s, qb_role with) {
    layer_inputs in = inputs_of(a);
    double sum = 0;
    for (int64_t i = 0; i < count_of(s, with); i++)
        sum += f(&in, s, i) * a->values[with][i];
    return sum;
}

/* dst is linear in src and in the weights, so dst . diff_dst = src . diff_src = weights .
 * diff_weights for any data. */
static void backward_passes_are_the_adjoints_of_the_forward_one(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int with_links = 0;
    for (int n = 0; n < GEOMETRIES; n++) {
        convolution_geometry s = any_geometry(random);
        g_autofree double *src = any_integers(random, count_of(&s, QB_SRC));
        g_autofree double *weights = any_integers(random, count_of(&s, QB_WEIGHTS));
        g_autofree double *diff_dst = any_integers(random, count_of(&s, QB_DIFF_DST));
        arrays a = {{src, weights, [QB_DIFF_DST] = diff_dst}};
        double forward = paired(reference_convolution, &a, &s, QB_DIFF_DST);
        assert_true(paired(reference_convolution_diff_src, &a, &s, QB_SRC) == forward);
        assert_true(paired(reference_convolution_diff_weights, &a, &s, QB_WEIGHTS) == forward);
        with_links += forward != 0;
    }
    assert_true(with_links > GEOMETRIES / 2);
}

/* The other operation, from dst back to src. */
static convolution_geometry transposed(const convolution_geometry *s) {
    convolution_geometry t = *s;
    t.is_deconvolution = !s->is_deconvolution;
    t.ic = s->oc;
    t.oc = s->ic;
    for (int d = 0; d < s->spatial_rank; d++) {
        t.input[d] = s->output[d];
        t.output[d] = s->input[d];
    }
    return with_products(t);
}

static double *with_channels_swapped(const convolution_geometry *s, const double *weights) {
    double *swapped = g_new(double, (size_t)count_of(s, QB_WEIGHTS));
    for (int64_t i = 0; i < count_of(s, QB_WEIGHTS); i++) {
        int64_t pair = i / s->taps, ic = pair % s->ic, oc = pair / s->ic % s->oc;
        int64_t group = pair / s->ic / s->oc;
        swapped[((group * s->ic + ic) * s->oc + oc) * s->taps + i % s->taps] = weights[i];
    }
    return swapped;
}

static void a_deconvolution_is_the_transpose_of_a_convolution(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int with_links = 0;
    for (int n = 0; n < GEOMETRIES; n++) {
        convolution_geometry s = any_geometry(random), t = transposed(&s);
        g_autofree double *x = any_integers(random, count_of(&s, QB_SRC));
        g_autofree double *y = any_integers(random, count_of(&t, QB_SRC));
        g_autofree double *weights = any_integers(random, count_of(&s, QB_WEIGHTS));
        g_autofree double *swapped = with_channels_swapped(&s, weights);
        arrays there = {{x, weights, [QB_DIFF_DST] = y}}, back = {{y, swapped, [QB_DIFF_DST] = x}};
        double product = paired(reference_convolution, &there, &s, QB_DIFF_DST);
        assert_true(paired(reference_convolution, &back, &t, QB_DIFF_DST) == product);
        with_links += product != 0;
    }
    assert_true(with_links > GEOMETRIES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matmul_multiplies_rows_by_columns),
        cmocka_unit_test(a_batch_dim_of_1_is_broadcast),
        cmocka_unit_test(group_scales_apply_inside_the_sum),
        cmocka_unit_test(the_bias_is_not_scaled_and_dst_is_quantized_last),
        cmocka_unit_test(a_window_slides_without_a_flip),
        cmocka_unit_test(padding_is_not_the_end_of_the_row_before),
        cmocka_unit_test(a_group_has_its_own_channels),
        cmocka_unit_test(a_deconvolution_adds_a_window_for_each_element),
        cmocka_unit_test(padding_and_holes_have_no_zero_point),
        cmocka_unit_test(gradients_follow_the_same_links),
        cmocka_unit_test(backward_passes_are_the_adjoints_of_the_forward_one),
        cmocka_unit_test(a_deconvolution_is_the_transpose_of_a_convolution)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
