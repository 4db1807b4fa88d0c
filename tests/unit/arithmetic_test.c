/* Sum, quantize, dot products and post-ops: the value is MPFR's, the interval holds what f32
 * arithmetic gives in several orders, and it is narrow. */
#include "references/inner_product.h"
#include "references/post_ops.h"
#include "references/quantize.h"
#include "references/sum.h"
#include "tests/unit/intervals.h"

enum { LONGEST = 4099 };

/* The intervals of one element. */

static interval sum_of(const double *values, int stride, const float *scales, int inputs) {
    interval y;
    sum_intervals(values, stride, scales, inputs, 1, &y);
    return y;
}

static dot_product dot_of(const float *a, const float *b, int length) {
    dot_product dot = {0};
    for (int k = 0; k < length; k++) {
        double term = (double)a[k] * b[k];
        dot = (dot_product){dot.sum + term, dot.squares + term * term};
    }
    return dot;
}

static interval accumulated(const accumulator_spec *how, dot_product dot, double start) {
    interval y;
    accumulator_intervals(how, &dot, &start, 1, &y);
    return y;
}

static interval affine(double accumulator, double src_scale, double weight_scale, double bias) {
    interval y = exactly(accumulator);
    scale_and_bias_intervals(&src_scale, &weight_scale, &bias, 1, &y);
    return y;
}

typedef struct {
    double src, src_zero_point, src_scale, old_dst, sum_scale, dst_scale, dst_zero_point;
} quantize_inputs;

static interval quantize_one(quantize_inputs in) {
    interval y;
    quantize_intervals(&(quantize_arrays){&in.src, &in.src_zero_point, &in.src_scale, &in.old_dst,
                                          &in.dst_scale, &in.dst_zero_point, in.sum_scale, 0},
                       1, &y);
    return y;
}

static double dot_with_mpfr(const float *a, const float *b, int length) {
    MPFR_DECL_INIT(sum, 256);
    mpfr_set_zero(sum, 1);
    for (int k = 0; k < length; k++)
        mpfr_add_d(sum, sum, (double)a[k] * b[k], MPFR_RNDN);
    return mpfr_get_d(sum, MPFR_RNDN);
}

/* Forward and backward, fused and not, in 1, 4 and 16 lanes. */
static void check_every_order(interval x, const float *a, const float *b, int length) {
    for (int order = 0; order < 12; order++) {
        int lane_count = 1 << order / 4 * 2;
        float lanes[16] = {0}, total = 0;
        for (int i = 0; i < length; i++) {
            int k = order & 1 ? i : length - 1 - i;
            float *lane = &lanes[i % lane_count];
            *lane = order & 2 ? fmaf(a[k], b[k], *lane) : a[k] * b[k] + *lane;
        }
        for (int i = 0; i < lane_count; i++)
            total += lanes[i];
        if (total < x.low || total > x.high)
            fail_msg("order %d of %d terms: %a is not in [%a, %a]", order, length, total, x.low,
                     x.high);
    }
}

/* Terms of both signs in even trials, and positive ones in the others. Returns their total size. */
static double draw_terms(GRand *random, int trial, float *a, float *b, int length) {
    double size = 0;
    for (int k = 0; k < length; k++) {
        a[k] = random_float(random, trial % 2 - 1, 1);
        b[k] = random_float(random, trial % 2 - 1, 1);
        size += fabs((double)a[k] * b[k]);
    }
    return size;
}

static void sums(void **state) {
    float src[64], scales[64];
    double values[64];
    for (int trial = 0; trial < 6400; trial++) {
        int count = 1 + trial / 100;
        double size = draw_terms(*state, trial, src, scales, count);
        for (int i = 0; i < count; i++)
            values[i] = src[i];
        interval x = sum_of(values, 1, scales, count);
        double right = dot_with_mpfr(src, scales, count);
        assert_true(fabs(reference_sum(values, scales, count) - right) <= 0x1p-46 * size);
        assert_true(fabs(x.value - right) <= 0x1p-46 * size);
        check_every_order(x, src, scales, count);
        assert_true(x.high - x.value <= MIN(count + 2, 35) * 0x1p-24 * size);
    }
    const float ones[] = {1, 1, 1}, halves[] = {0.5F, 0.5F, 0.5F};
    assert_point(sum_of((double[]){100, 100, -100}, 1, ones, 3), 100);
    assert_point(type_accept(QB_S8, sum_of((double[]){1, 1, 1}, 1, halves, 3)), 2);
    assert_point(sum_of((double[]){1, 9, 2, 9}, 2, ones, 2), 3);
    assert_true(admits(QB_F32, sum_of((double[]){0x1p24, 1, -0x1p24}, 1, ones, 3), 0));
    assert_true(admits(QB_S32, sum_of((double[]){16777217}, 1, ones, 1), 16777216));
    assert_true(is_anything(sum_of((double[]){3e38, 3e38, -3e38}, 1, ones, 3)));
}

static float as_bf16(float x) { return (float)type_round(QB_BF16, x); }

static void dot_products(void **state) {
    static const int lengths[] = {1, 2, 3, 7, 8, 9, 33, 256, LONGEST};
    float a[LONGEST], b[LONGEST];
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        int length = lengths[i], trials = 40 + 8000 / length, narrowing_caught = 0;
        accumulator_spec strict = {length, .sum_roundoff = UNIT_ROUNDOFF}, relaxed = strict;
        relaxed.input_roundoff = 0x1p-8;
        for (int trial = 0; trial < trials; trial++) {
            draw_terms(*state, trial, a, b, length);
            dot_product dot = dot_of(a, b, length);
            interval x = accumulated(&strict, dot, 0);
            check_every_order(x, a, b, length);
            for (int k = 0; k < length; k++) {
                a[k] = as_bf16(a[k]);
                b[k] = as_bf16(b[k]);
            }
            narrowing_caught += !admits(QB_F32, x, (float)dot_with_mpfr(a, b, length));
            check_every_order(accumulated(&relaxed, dot, 0), a, b, length);
        }
        assert_true(narrowing_caught > trials * 3 / 4);
    }
}

static void exact_dot_products(void **state) {
    (void)state;
    accumulator_spec integers = {4, .in_integers = true, .sum_roundoff = UNIT_ROUNDOFF};
    accumulator_spec grid = {2, .is_exact_data = true, .sum_roundoff = UNIT_ROUNDOFF};
    dot_product dot = dot_of((float[]){1, 2, 3, 4}, (float[]){1, 3, 9, 27}, 4);
    assert_point(accumulated(&integers, dot, 0), 142);
    dot = dot_of((float[]){3, 4}, (float[]){1, 10}, 2);
    assert_point(accumulated(&grid, dot, 0.5), 43);
    assert_false(is_point(accumulated(&grid, dot, 0.3)));
    assert_true(is_anything(accumulated(&integers, (dot_product){0x1p31, 0}, 0)));
    /* The bias is not scaled. */
    assert_point(affine(142, 0.5, 0.5, 3), 38.5);
}

/* Two rows of three inputs, and two outputs. */
static double worked_element(const void *tensors, qb_role tensor, int64_t index) {
    static const double values[][2][3] = {[QB_SRC] = {{1, 2, 3}, {4, 5, 6}},
                                          [QB_WEIGHTS] = {{1, 10, 100}, {2, 20, 200}},
                                          [QB_DIFF_DST] = {{1, -2}, {3, 7}}};
    (void)tensors;
    int64_t columns = tensor == QB_DIFF_DST ? 2 : 3;
    return values[tensor][index / columns][index % columns];
}

static double worked_zero_point(const void *tensors, qb_role tensor, int64_t index) {
    (void)tensors, (void)index;
    return tensor == QB_SRC ? 1 : 2;
}

static double zero(const void *tensors, qb_role tensor, int64_t index) {
    (void)tensors, (void)tensor, (void)index;
    return 0;
}

static double one(const void *tensors, qb_role tensor, int64_t index) {
    return 1 + zero(tensors, tensor, index);
}

static void worked_inner_product(void **state) {
    (void)state;
    const qb_post_op sum = {QB_POST_SUM, .scale = 2, .zero_point = 1};
    const qb_post_op times = {QB_POST_BINARY, .binary = QB_MUL};
    const inner_product_sizes s = {2, 3, 2};
    layer_inputs in = {worked_element,   worked_zero_point, one,
                       .src_scale = 0.5, .weight_scale = 4, .bias = 3};
    in.epilogue = (epilogue){2, (const qb_post_op *[]){&sum, &times}, {6, -1}, 2, 100};
    /* 3 * -1 + 4 * 8 + 5 * 98 = 519, and (2 * 519 + 3 + 2 * 5) * -1 / 2 + 100 = -425.5. */
    assert_true(reference_inner_product(&in, s, 1, 0) == -425.5);
    in.zero_point = zero;
    assert_true(reference_inner_product_diff_src(&in, s, 1, 2) == 3 * 100 + 7 * 200);
    assert_true(reference_inner_product_diff_weights(&in, s, 1, 2) == -2 * 3 + 7 * 6);
    assert_true(reference_diff_bias(&in, 2, 2, 1, 1) == 5);
}

static void scales_and_bias(void **state) {
    for (int trial = 0; trial < 20000; trial++) {
        float sum = (float)g_rand_int_range(*state, -99999, 99999);
        float a = random_float(*state, 0.01, 2), b = random_float(*state, 0.001, 0.01);
        float bias = random_float(*state, -50, 50), both = a * b;
        interval x = affine(sum, a, b, bias);
        assert_true(admits(QB_F32, x, sum * a * b + bias));
        assert_true(admits(QB_F32, x, fmaf(sum, both, bias)));
        assert_true(admits(QB_F32, x, (sum + bias / both) * both));
        assert_true(x.high - x.value < 6 * 0x1p-24 * (fabsf(sum * both) + fabsf(bias)));
    }
}

static void quantizing(void **state) {
    for (int trial = 0; trial < 20000; trial++) {
        float src = random_magnitude(*state, -4, 12), old = random_float(*state, -9, 9);
        float src_zero = (float)(trial % 7 - 3), dst_zero = (float)(trial % 5 - 2);
        float up = random_float(*state, 0.1, 3), down = random_float(*state, 0.1, 3);
        float beta = trial % 2 ? random_float(*state, -2, 2) : 0, centred = src - src_zero;
        interval x = quantize_one((quantize_inputs){src, src_zero, up, old, beta, down, dst_zero});
        double right = dot_with_mpfr((float[]){src, src_zero, old, dst_zero},
                                     (float[]){up, -up, beta, down}, 4) /
                       down;
        double size = (fabsf(centred * up) + fabsf(beta * old)) / down + fabsf(dst_zero);
        assert_true(fabs(x.value - right) <= 0x1p-48 * size);
        assert_true(admits(QB_F32, x, (centred * up + beta * old) / down + dst_zero));
        assert_true(admits(QB_F32, x, fmaf(fmaf(centred, up, beta * old), 1 / down, dst_zero)));
        assert_true(admits(QB_F32, x, centred * (up * (1 / down)) + beta / down * old + dst_zero));
        assert_true(x.high - x.value < 7 * 0x1p-24 * size);
    }
}

static interval quantized(qb_type type, quantize_inputs in) {
    in.src_scale = 1;
    in.dst_scale = in.dst_scale == 0 ? 1 : in.dst_scale;
    return type_accept(type, quantize_one(in));
}

static void converting_is_quantizing_without_parameters(void **state) {
    const double edges[] = {0, 0x1p-130, FLT_MIN, 16777217, -FLT_MAX, INFINITY, NAN};
    for (size_t trial = 0; trial < 2000; trial++) {
        double src =
            trial < G_N_ELEMENTS(edges) ? edges[trial] : random_magnitude(*state, -140, 127);
        interval x, y = quantize_one((quantize_inputs){src, .src_scale = 1, .dst_scale = 1});
        conversion_intervals(&src, 1, &x);
        assert_ends(x, y.low, y.high);
    }
}

/* Cases that some releases of oneDNN get wrong. */
static void worked_quantizing(void **state) {
    (void)state;
    assert_point(quantized(QB_F32, (quantize_inputs){25, .src_zero_point = 1}), 24);
    assert_point(quantized(QB_S8, (quantize_inputs){25, .dst_zero_point = 1}), 26);
    for (int zero = 1; zero <= 4; zero++)
        assert_point(quantized(QB_F32, (quantize_inputs){10, zero}), 10 - zero);
    assert_point(
        quantized(QB_F32, (quantize_inputs){8, .old_dst = 4, .sum_scale = 0.5, .dst_scale = 2}), 5);
    assert_ends(quantized(QB_S32, (quantize_inputs){3e9}), 2147483520, INT32_MAX);
}

static interval binary(qb_binary op, interval x, double operand) {
    return post_op_interval(&(qb_post_op){QB_POST_BINARY, .binary = op}, x, operand);
}

static void a_block_of_post_ops_is_as_each_alone(void **state) {
    enum { COUNT = 300, KINDS = ALGORITHM_COUNT + QB_SELECT + 1 };
    for (int kind = 0; kind < KINDS; kind++) {
        qb_post_op op = {QB_POST_ELTWISE, {(qb_algorithm)kind, 0.25F, 2}};
        if (kind >= ALGORITHM_COUNT)
            op = (qb_post_op){QB_POST_BINARY, .binary = (qb_binary)(kind - ALGORITHM_COUNT)};
        interval x[COUNT], y[COUNT];
        double operands[COUNT];
        for (int i = 0; i < COUNT; i++) {
            double value = i % 50 ? random_magnitude(*state, -4, i % 7 ? 3 : 127) : INFINITY;
            x[i] = y[i] = around(value, i % 3 * fabs((double)random_magnitude(*state, -20, 1)));
            operands[i] = i % 5 ? random_float(*state, -2, 2) : op.binary == QB_SELECT ? NAN : 0;
        }
        post_op_intervals(&op, operands, COUNT, y);
        for (int i = 0; i < COUNT; i++) {
            interval alone = post_op_interval(&op, x[i], operands[i]);
            assert_ends(y[i], alone.low, alone.high);
        }
    }
}

static void post_ops(void **state) {
    static const double six_and_four[] = {10, 2, 24, 1.5, 4, 6, 0, 1, 0, 0, 1, 1};
    static const double four_and_four[] = {8, 0, 16, 1, 4, 4, 1, 0, 0, 1, 0, 1};
    for (qb_binary op = QB_ADD; op <= QB_GE; op++) {
        qb_post_op plain = {QB_POST_BINARY, .binary = op};
        assert_true(reference_post_op(&plain, 6, 4) == six_and_four[op]);
        assert_true(reference_post_op(&plain, 4, 4) == four_and_four[op]);
        assert_point(binary(op, exactly(6), 4), six_and_four[op]);
        assert_point(binary(op, exactly(4), 4), four_and_four[op]);
        if (op >= QB_EQ) {
            assert_ends(binary(op, around(4.001, 0.01), 4), 0, 1);
            assert_point(binary(op, around(4.1, 0.01), 4), six_and_four[op]);
        }
    }
    qb_post_op sum = {QB_POST_SUM, .scale = 0.5F, .zero_point = 3}, prelu = {QB_POST_PRELU};
    qb_post_op square = {QB_POST_ELTWISE, {QB_SQUARE}};
    assert_point(post_op_interval(&sum, exactly(1), 11), 5);
    assert_point(post_op_interval(&prelu, exactly(-8), 0.25), -2);
    assert_point(post_op_interval(&prelu, exactly(8), 0.25), 8);
    assert_true(is_anything(binary(QB_MUL, exactly(1e39), 0)));

    sum.scale = 0.3F;
    for (int trial = 0; trial < 20000; trial++) {
        float start = random_float(*state, -9, 9), y = random_magnitude(*state, -3, 3);
        interval x = post_op_interval(&sum, exactly(start), y);
        x = post_op_interval(&prelu, binary(QB_DIV, x, y), y);
        x = binary(QB_SUB, post_op_interval(&square, x, 0), y);
        float got = (start + 0.3F * (y - 3)) / y;
        got = got > 0 ? got : got * y;
        assert_true(admits(QB_F32, x, got * got - y) && admits(QB_F32, x, fmaf(got, got, -y)));
        assert_true(x.high - x.low < 1e-5 * (got * got + 10));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums),
        cmocka_unit_test(dot_products),
        cmocka_unit_test(exact_dot_products),
        cmocka_unit_test(worked_inner_product),
        cmocka_unit_test(scales_and_bias),
        cmocka_unit_test(quantizing),
        cmocka_unit_test(converting_is_quantizing_without_parameters),
        cmocka_unit_test(worked_quantizing),
        cmocka_unit_test(post_ops),
        cmocka_unit_test(a_block_of_post_ops_is_as_each_alone),
    };
    return cmocka_run_group_tests(tests, seed_random, free_random);
}
