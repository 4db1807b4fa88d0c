/* The arithmetic of operators that are stated in ranges, on worked examples. */
#include "references/common/types.h"
#include "references/ranges.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const factor real = {1, 0};

static factor step(qb_type type, double min, double max, double convention) {
    return range_step(type, range_radius((range){min, max}), convention);
}

#define assert_accepts(type, x, least, most)                                                       \
    do {                                                                                           \
        interval accepted = type_accept(type, x);                                                  \
        assert_int_equal((int64_t)accepted.low, least);                                            \
        assert_int_equal((int64_t)accepted.high, most);                                            \
    } while (0)

static void steps_follow_the_convention(void **state) {
    assert_true(step(QB_S8, -254, 3, 127).value == 2);
    assert_true(step(QB_S8, -3, 255, 127.5).value == 2);
    assert_true(step(QB_U8, 0, 510, 127).value == 2);
    assert_true(step(QB_U8, 0, 511, 127.5).value == 2);
    assert_true(step(QB_S32, -8, 8, 127).value == 0x1p-28);
    assert_true(step(QB_F32, -8, 8, 127).value == 1);
    assert_true(step(QB_S8, 0, 0, 127).value == 1.0 / 127);
    (void)state;
}

static void quantizing_gives_one_value_away_from_ties(void **state) {
    assert_accepts(QB_S8, rescaled(exactly(0.9), real, step(QB_S8, -1, 1, 127)), 114, 114);
    assert_accepts(QB_S8, rescaled(exactly(0.9), real, step(QB_S8, -1, 1, 127.5)), 115, 115);
    assert_accepts(QB_U8, rescaled(exactly(-0.5), real, step(QB_U8, -1, 1, 127)), 0, 0);
    assert_accepts(QB_S8, rescaled(exactly(3), real, step(QB_S8, -3, 3, 127.5)), 127, 127);
    /* 2^30 of +-8 is 4, which is 4 / 5 * 127 = 101.6. */
    assert_accepts(QB_S8,
                   rescaled(exactly(0x1p30), step(QB_S32, -8, 8, 127), step(QB_S8, -5, 5, 127)),
                   102, 102);
    (void)state;
}

static void a_tie_goes_to_even_only_where_the_step_is_exact(void **state) {
    factor quarter = step(QB_S8, -31.75, 31.75, 127);
    assert_accepts(QB_S8, rescaled(exactly(0.625), real, quarter), 2, 2);
    assert_accepts(QB_S8, rescaled(exactly(0.875), real, quarter), 4, 4);
    assert_accepts(QB_S8, quantized_weight(-3, step(QB_S8, -3, 3, 127.5)), -128, -127);
    (void)state;
}

static void dequantizing_is_held_to_a_few_roundings(void **state) {
    interval x = rescaled(exactly(51), step(QB_S8, -5, 5, 127.5), real);
    assert_true(fabs(x.value - 2) < 1e-15 && x.low < 2 && x.high > 2);
    assert_true(x.high - x.low < 2 * 6 * 2 * 0x1p-24);
    (void)state;
}

static void halving_moves_odd_values_alone(void **state) {
    assert_accepts(QB_S32, halved_interval(254), 254, 254);
    assert_accepts(QB_S32, halved_interval(255), 254, 256);
    (void)state;
}

static void the_bias_is_truncated_or_rounded(void **state) {
    factor accumulator = step_product(step(QB_U8, 0, 6, 127), step(QB_S8, -1, 1, 127));
    /* 10 * (2 / 127) / (6 / 255 / 127) = 850; with the range 2.001, 850.425. */
    factor bias = step(QB_S8, -2.001, 2.001, 127);
    assert_accepts(QB_S32, biased_accumulator(exactly(1000), accumulator, 10, bias, accumulator),
                   1850, 1851);
    assert_accepts(QB_S32, biased_accumulator(exactly(1000), accumulator, -10, bias, accumulator),
                   149, 150);
    assert_accepts(QB_S32, biased_accumulator(exactly(16000001), accumulator, 0, bias, accumulator),
                   16000001, 16000001);
    interval x = biased_accumulator(exactly(1000), accumulator, 10, bias, real);
    assert_true(fabs(x.value - 1850 * 6.0 / 255 / 127) < 1e-12);
    assert_true(x.high - x.low < 1.01 * accumulator.value);
    (void)state;
}

static void a_large_bias_coarsens_its_channel(void **state) {
    factor src = {0x1p-5, 0};
    assert_true(channel_step(255, 1, src, 127.5).value == 2);
    assert_true(channel_step(1e-9, -4, src, 127.5).value == 0x1p-23);
    (void)state;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_follow_the_convention),
        cmocka_unit_test(quantizing_gives_one_value_away_from_ties),
        cmocka_unit_test(a_tie_goes_to_even_only_where_the_step_is_exact),
        cmocka_unit_test(dequantizing_is_held_to_a_few_roundings),
        cmocka_unit_test(halving_moves_odd_values_alone),
        cmocka_unit_test(the_bias_is_truncated_or_rounded),
        cmocka_unit_test(a_large_bias_coarsens_its_channel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
