/* False-alarm rates and power of `history` and `compare`, on seeded synthetic times. */
#include "harness/track/noise.h"
#include "harness/track/steps.h"
#include "harness/track/yardstick.h"
#include "tests/unit/normal.h"

#include <setjmp.h>

#include <cmocka.h>

enum { MAX_SERIES = 40, MAX_RUNS = 40, PROBLEMS = 200 };

typedef struct {
    const char *name;
    size_t series, runs;
    double step;       /* of the first series, halfway */
    double most_noise; /* each series has from 3% to this */
    double shared;     /* noise that is common to all series of a run */
    bool spikes;       /* one time of each series is doubled */
    bool is_known;     /* the noise is a yardstick's: known, and mostly near 1% but up to 3% */
} scenario;

typedef struct {
    double alarms; /* the share of histories with a step that was not planted */
    double found;  /* and of those with the planted one, within a run of its place */
} rates;

static rates history_rates(scenario s) {
    enum { TRIALS = 400 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double times[MAX_SERIES][MAX_RUNS], levels[MAX_SERIES][MAX_RUNS], shared[MAX_RUNS];
    double known[MAX_RUNS];
    time_series all[MAX_SERIES];
    rates r = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t k = 0; k < s.runs; k++) {
            shared[k] = s.shared * normal(random);
            known[k] = s.is_known ? 0.01 * pow(3, pow(g_rand_double(random), 4)) : 0;
        }
        for (size_t i = 0; i < s.series; i++) {
            double noise =
                i && s.most_noise > 0 ? g_rand_double_range(random, 0.03, s.most_noise) : 0.03;
            for (size_t k = 0; k < s.runs; k++)
                times[i][k] = exp((s.is_known ? known[k] : noise) * normal(random) + shared[k]) *
                              (i == 0 && k >= s.runs / 2 ? 1 + s.step : 1);
            if (s.spikes)
                times[i][g_rand_int_range(random, 0, (int)s.runs)] *= 2;
            all[i] = (time_series){s.runs, times[i], levels[i], s.is_known ? known : NULL};
        }
        find_steps(all, s.series, s.is_known ? 1.03 : 1.05);
        bool alarm = false, found = false;
        for (size_t i = 0; i < s.series; i++)
            for (size_t k = 1; k < s.runs; k++)
                if (levels[i][k] != levels[i][k - 1]) {
                    bool planted =
                        s.step != 0 && i == 0 && k + 1 >= s.runs / 2 && k <= s.runs / 2 + 1;
                    found |= planted;
                    alarm |= !planted;
                }
        r.alarms += (double)alarm / TRIALS;
        r.found += (double)found / TRIALS;
    }
    print_message("%2zu series of %zu runs, %s: found %.1f%%, false %.1f%%\n", s.series, s.runs,
                  s.name, 100 * r.found, 100 * r.alarms);
    return r;
}

static void a_planted_step_is_found(void **state) {
    (void)state;
    assert_true(history_rates((scenario){"a step", 1, 12, 0.1}).found > 0.7);
    assert_true(history_rates((scenario){"a step", 1, 20, 0.1}).found > 0.95);
    assert_true(history_rates((scenario){"a step", 40, 20, 0.1}).found > 0.9);
    assert_true(history_rates((scenario){"a step down", 1, 40, -0.1}).found > 0.95);
    assert_true(history_rates((scenario){"a step, spikes", 1, 40, 0.1, .spikes = true}).found >
                0.9);
}

static void flat_series_have_none(void **state) {
    (void)state;
    static const scenario scenes[] = {{"flat", 1, 6},
                                      {"flat", 1, 12},
                                      {"flat", 1, 20},
                                      {"flat", 40, 6},
                                      {"flat", 40, 20},
                                      {"flat, 3 to 29% noise", 40, 20, .most_noise = 0.29},
                                      {"flat, noisy runs", 40, 20, .shared = 0.1},
                                      {"flat, spikes", 1, 40, .spikes = true}};
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++)
        assert_true(history_rates(scenes[i]).alarms < 0.03);
}

static void a_step_and_its_undoing_are_both_placed(void **state) {
    (void)state;
    const double times[] = {10, 10.1, 9.9, 10, 20, 20.2, 19.8, 20, 10, 9.9, 10.1, 10, 30};
    double levels[G_N_ELEMENTS(times)];
    find_steps(&(time_series){G_N_ELEMENTS(times), times, levels}, 1, 1.05);
    for (size_t k = 0; k < G_N_ELEMENTS(times); k++)
        assert_float_equal(levels[k], (k / 4 == 1 ? 20 : 10), 0.1);
}

static void known_noise_shows_small_steps_early(void **state) {
    (void)state;
    assert_true(
        history_rates((scenario){"10% by a yardstick", 10, 4, 0.1, .is_known = true}).found > 0.7);
    assert_true(
        history_rates((scenario){"5% by a yardstick", 10, 12, 0.05, .is_known = true}).found > 0.8);
    assert_true(history_rates((scenario){"flat by a yardstick", 10, 4, .is_known = true}).alarms <
                0.02);
    assert_true(history_rates((scenario){"flat by a yardstick", 10, 20, .is_known = true}).alarms <
                0.02);
}

/* Whether a flat series has a step once the runs `a` and `b` are several times as slow. */
static bool outliers_make_a_step(GRand *random, size_t runs, size_t a, size_t b) {
    double times[MAX_RUNS], levels[MAX_RUNS];
    for (size_t k = 0; k < runs; k++)
        times[k] = exp(0.03 * normal(random)) * (k == a || k == b ? 7.7 : 1);
    find_steps(&(time_series){runs, times, levels}, 1, 1.25);
    for (size_t k = 1; k < runs; k++)
        if (levels[k] != levels[0])
            return true;
    return false;
}

/* Two in a row are a level, unless their rows record the load. */
static void lone_outliers_make_no_step_anywhere(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t runs = 4; runs <= MAX_RUNS; runs++)
        for (size_t a = 0; a < runs; a++)
            for (size_t b = a; b < runs; b++)
                if (b != a + 1 && outliers_make_a_step(random, runs, a, b))
                    fail_msg("runs %zu and %zu of %zu make a step", a + 1, b + 1, runs);
}

static void outliers_hide_no_step(void **state) {
    (void)state;
    const double times[] = {10, 10.1, 9.9, 10, 10.1, 12, 12.1, 11.9, 12, 12.1, 90, 12, 90};
    double levels[G_N_ELEMENTS(times)];
    find_steps(&(time_series){G_N_ELEMENTS(times), times, levels}, 1, 1.05);
    for (size_t k = 0; k < G_N_ELEMENTS(times); k++)
        assert_float_equal(levels[k], (k < 5 ? 10 : 12), 0.1);
}

/* The share of comparisons that call some problem slower, when the first `slowed` problems take
 * `factor` times as long. */
static double slower_rate(size_t problems, double most_noise, size_t slowed, double factor) {
    enum { TRIALS = 400 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    time_change changes[PROBLEMS] = {0};
    double rate = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double drift = most_noise / 3 * normal(random);
        for (size_t i = 0; i < problems; i++) {
            double noise = 0.03 * pow(most_noise / 0.03, g_rand_double(random));
            changes[i] = (time_change){drift + noise * normal(random) + (i < slowed) * log(factor)};
        }
        run_noise noise = estimate_noise(changes, problems, log(1.3));
        bool any = false;
        for (size_t i = 0; i < (slowed ? slowed : problems); i++) {
            comparison c;
            judge_change(changes[i], &noise, log(1.1), &c);
            any |= c.verdict == VERDICT_SLOWER;
        }
        rate += (double)any / TRIALS;
    }
    print_message("%3zu problems, noise of 3 to %.0f%%, %zu slowed by %g: slower in %.1f%%\n",
                  problems, 100 * most_noise, slowed, factor, 100 * rate);
    return rate;
}

static void runs_of_one_library_pass(void **state) {
    (void)state;
    static const size_t sizes[] = {1, 8, 40, PROBLEMS};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        assert_true(slower_rate(sizes[i], 0.05, 0, 1) < 0.025);
        assert_true(slower_rate(sizes[i], 0.29, 0, 1) < 0.025);
    }
}

static void a_clear_slowdown_does_not(void **state) {
    (void)state;
    assert_true(slower_rate(40, 0.05, 1, 1.5) > 0.8);
    assert_true(slower_rate(40, 0.05, 1, 2) > 0.99);
    assert_true(slower_rate(40, 0.05, 40, 2) > 0.99);
    assert_true(slower_rate(40, 0.29, 1, 3) > 0.9);
    assert_true(slower_rate(40, 0.29, 40, 2) > 0.9);
}

/* A row whose interval is right about its noise, but for 0.5% that differs between runs. */
static result measured_row(GRand *random, double ratio, double half_width) {
    result r = result_new();
    r.figures.time_us = 1;
    ratio *= exp(hypot(half_width / DEVIATES_95, 0.005) * normal(random));
    r.yardstick =
        (yardstick_ratio){"", "1", ratio, ratio / exp(half_width), ratio * exp(half_width)};
    return r;
}

/* The share of comparisons of ten problems, at --threshold=5, that call the first problem slower;
 * or any problem if `factor` is 1. */
static double yardstick_rate(double half_width, double factor) {
    enum { TRIALS = 1000, COUNT = 10 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    const time_change none[COUNT] = {0};
    double deviates = estimate_noise(none, COUNT, 1).deviates;
    double rate = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        bool any = false;
        for (int i = 0; i < (factor == 1 ? COUNT : 1); i++) {
            result base = measured_row(random, 0.8, half_width);
            result new = measured_row(random, 0.8 * factor, half_width);
            comparison c;
            time_change change = change_by_yardstick((const result *[]){&base}, 1, &new);
            run_noise noise = yardstick_noise(change.own_noise, deviates, log(1.05));
            judge_change(change, &noise, log(1.05), &c);
            any |= c.verdict == VERDICT_SLOWER;
        }
        rate += (double)any / TRIALS;
    }
    print_message("intervals of +-%g%%, slowed by %g: slower in %.1f%%\n", 100 * half_width, factor,
                  100 * rate);
    return rate;
}

static void a_yardstick_tells_ten_percent(void **state) {
    (void)state;
    assert_true(yardstick_rate(0.015, 1.1) > 0.95);
    assert_true(yardstick_rate(0.03, 1.1) > 0.6);
    assert_true(yardstick_rate(0.015, 1) < 0.005);
    assert_true(yardstick_rate(0.03, 1) < 0.02);
    assert_true(yardstick_rate(0.1, 1) < 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_planted_step_is_found),
                                       cmocka_unit_test(flat_series_have_none),
                                       cmocka_unit_test(a_step_and_its_undoing_are_both_placed),
                                       cmocka_unit_test(known_noise_shows_small_steps_early),
                                       cmocka_unit_test(lone_outliers_make_no_step_anywhere),
                                       cmocka_unit_test(outliers_hide_no_step),
                                       cmocka_unit_test(a_yardstick_tells_ten_percent),
                                       cmocka_unit_test(runs_of_one_library_pass),
                                       cmocka_unit_test(a_clear_slowdown_does_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
