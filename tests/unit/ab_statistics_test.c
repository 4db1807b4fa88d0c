/* The sequential test of `ab`, on seeded synthetic times. */
#include "harness/ab/statistics.h"
#include "tests/unit/normal.h"

#include <setjmp.h>

#include <cmocka.h>

typedef double noise(GRand *random);

static double cauchy(GRand *random) { return tan(G_PI * (g_rand_double(random) - 0.5)); }

/* Bimodal noise, as when one process of a pair gets a better place in memory. It fools a t-test. */
static double two_humps(GRand *random) {
    return (g_rand_boolean(random) ? 1 : -1) + normal(random) / 20;
}

typedef struct {
    int problems;
    double slowdown; /* percent */
    noise *noise;
    double scale; /* of the noise, in percent */
    int pairs;    /* how many the budget allows */
} scenario;

enum { MAX_PAIRS = 64 };

static evidence evidence_of(const sequential_test *test, const double *typical, const double *mean,
                            int pairs) {
    double base[MAX_PAIRS], new[MAX_PAIRS];
    for (int i = 0; i < pairs; i++) {
        base[i] = exp(-mean[i] / 2);
        new[i] = exp(mean[i] / 2);
    }
    return (evidence){estimate_centre(typical, pairs, test->risk),
                      estimate_centre(mean, pairs, test->risk),
                      estimate_mean_ratio(base, new, pairs)};
}

static verdict simulate(const scenario *s, GRand *random) {
    sequential_test test = sequential_test_for(s->problems, 5);
    double values[MAX_PAIRS], mean_values[MAX_PAIRS];
    verdict found = VERDICT_INCONCLUSIVE;
    for (int pairs = 1; pairs <= s->pairs && found == VERDICT_INCONCLUSIVE; pairs++) {
        values[pairs - 1] = log1p(s->slowdown / 100) + s->scale / 100 * s->noise(random);
        mean_values[pairs - 1] = values[pairs - 1] + s->scale / 200 * s->noise(random);
        if (is_look(&test, pairs) || pairs == s->pairs)
            found = verdict_of(&test, evidence_of(&test, values, mean_values, pairs));
    }
    return found;
}

/* In how many of the runs any problem gets the verdict. */
static int runs_with(verdict wanted, scenario s, int runs) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int count = 0;
    for (int run = 0; run < runs; run++) {
        bool any = false;
        for (int problem = 0; problem < s.problems; problem++)
            any |= simulate(&s, random) == wanted;
        count += any;
    }
    return count;
}

static int percent_with(verdict wanted, scenario s) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int count = 0;
    for (int i = 0; i < 200; i++)
        count += simulate(&s, random) == wanted;
    return count / 2;
}

/* The noise is far above the threshold, so only the significance test prevents false alarms. */
static void false_alarms_are_rare(void **state) {
    (void)state;
    noise *const noises[] = {normal, cauchy, two_humps};
    for (size_t i = 0; i < G_N_ELEMENTS(noises); i++) {
        assert_in_range(runs_with(VERDICT_SLOWER, (scenario){1, 0, noises[i], 30, 24}, 1000), 0,
                        10);
        assert_in_range(runs_with(VERDICT_SLOWER, (scenario){10, 0, noises[i], 30, 24}, 200), 0, 2);
    }
}

static void ten_percent_is_found(void **state) {
    (void)state;
    assert_in_range(percent_with(VERDICT_SLOWER, (scenario){40, 10, normal, 3, 16}), 95, 100);
    assert_in_range(percent_with(VERDICT_SLOWER, (scenario){40, 10, normal, 8, 32}), 90, 100);
    assert_in_range(percent_with(VERDICT_SLOWER, (scenario){40, 10, cauchy, 2, 64}), 90, 100);
    assert_in_range(percent_with(VERDICT_FASTER, (scenario){40, -10, normal, 3, 16}), 95, 100);
}

static void a_small_change_is_the_same(void **state) {
    (void)state;
    assert_in_range(percent_with(VERDICT_SAME, (scenario){40, 2, normal, 2, 32}), 95, 100);
    assert_int_equal(percent_with(VERDICT_SLOWER, (scenario){40, 2, normal, 2, 32}), 0);
}

static void what_is_open_is_never_the_same(void **state) {
    (void)state;
    assert_int_equal(percent_with(VERDICT_SAME, (scenario){1, 6, cauchy, 3, 32}), 0);
    assert_int_equal(percent_with(VERDICT_SAME, (scenario){40, 0, normal, 30, 32}), 0);
    assert_int_equal(percent_with(VERDICT_INCONCLUSIVE, (scenario){40, 0, normal, 0.1, 14}), 100);
}

/* The typical call is unchanged, and in every `period`th pair the mean is `factor` times as long.
 */
static verdict with_stalls(int period, double factor) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    sequential_test test = sequential_test_for(1, 5);
    double typical[MAX_PAIRS], mean[MAX_PAIRS];
    for (int i = 0; i < test.least_pairs; i++) {
        typical[i] = normal(random) / 100;
        mean[i] = typical[i] + (i % period ? 0 : log(factor));
    }
    return verdict_of(&test, evidence_of(&test, typical, mean, test.least_pairs));
}

static void stalls_count_though_the_typical_call_is_the_same(void **state) {
    (void)state;
    assert_int_equal(with_stalls(1, 1), VERDICT_SAME);
    assert_int_equal(with_stalls(1, 11), VERDICT_SLOWER);
    assert_int_equal(with_stalls(1, 1.1), VERDICT_SLOWER);
    assert_int_equal(with_stalls(8, 5), VERDICT_INCONCLUSIVE);
}

/* Of the 1024 subsets of the ranks 1 to 10, 25 sum to 8 or less, and 33 to 9 or less. */
static void the_interval_is_wilcoxons(void **state) {
    (void)state;
    const double values[] = {2, 4, 8, 16, 32, 64, 128, 256, 512, 1024};
    confidence_interval e = estimate_centre(values, 10, 0.025);
    assert_true(e.low == 12 && e.centre == 128 && e.high == 514);
    assert_true(isinf(estimate_centre(values, 5, 0.025).low));
    assert_true(isnan(estimate_centre(values, 0, 0.025).centre));
}

/* The ratio stays in one of two states for some 15 pairs at a time. With so few changes of state,
 * no interval can be right 95 times in 100. */
static void a_drifting_ratio_widens_the_interval(void **state) {
    (void)state;
    enum { PAIRS = 60, RUNS = 200 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int plain = 0, drifting = 0;
    for (int run = 0; run < RUNS; run++) {
        double values[PAIRS], level = g_rand_boolean(random) ? 0.05 : -0.05;
        for (int i = 0; i < PAIRS; i++) {
            level = g_rand_int_range(random, 0, 15) ? level : -level;
            values[i] = level + normal(random) / 50;
        }
        confidence_interval a = estimate_centre(values, PAIRS, 0.025);
        confidence_interval b = estimate_drifting_centre(values, PAIRS);
        plain += a.low > 0 || a.high < 0;
        drifting += b.low > 0 || b.high < 0;
    }
    assert_in_range(drifting, 0, plain / 2);
    assert_true(isinf(estimate_drifting_centre((double[]){1, 2, 3}, 3).low));
}

static void disturbed_turns_do_not_move_a_pair(void **state) {
    (void)state;
    const double base[] = {10, 10, 900, 10, 70, 10, 10, 10};
    const double new[] = {11, 400, 11, 300, 800, 500, 90, 11};
    assert_true(fabs(pair_log_ratio(base, new, 8) - log(1.1)) < 1e-12);
    assert_true(fabs(pair_log_ratio(new, base, 8) + log(1.1)) < 1e-12);
    assert_true(fabs(pair_log_ratio(base + 1, new + 1, 2) - log(1.1)) < 1e-12);
    assert_true(best_is_confirmed(new, 3));
    assert_false(best_is_confirmed(new, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(false_alarms_are_rare),
        cmocka_unit_test(ten_percent_is_found),
        cmocka_unit_test(a_small_change_is_the_same),
        cmocka_unit_test(what_is_open_is_never_the_same),
        cmocka_unit_test(stalls_count_though_the_typical_call_is_the_same),
        cmocka_unit_test(the_interval_is_wilcoxons),
        cmocka_unit_test(a_drifting_ratio_widens_the_interval),
        cmocka_unit_test(disturbed_turns_do_not_move_a_pair)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
