/* The total of `ab`, on seeded synthetic times; and the data that its pairs share. */
#include "harness/ab/total.h"
#include "harness/data/shared_data.h"
#include "tests/unit/normal.h"

#include <setjmp.h>
#include <unistd.h>

#include <cmocka.h>

enum { PROBLEMS = 12 };

/* Problem i has 2^-i of the first one's time. All figures are in percent. */
typedef struct {
    double slowdown;
    double own_noise, pair_noise; /* of one problem, and of all the problems of a pair at once */
    double disturbed;             /* samples that are off by up to a factor of two */
    double stalls;                /* what the new side's mean call has on top */
} scenario;

static GPtrArray *simulate(scenario s, const sequential_test *test, int pairs, GRand *random) {
    GPtrArray *all = samples_array_new();
    for (size_t i = 0; i < PROBLEMS; i++)
        samples_add(all, "", i)->calls = ldexp(1, PROBLEMS - (int)i);
    for (int number = 0; number < pairs; number++) {
        g_autoptr(GPtrArray) queue = total_queue(all, test);
        double common = log1p(s.slowdown / 100) + s.pair_noise / 100 * normal(random);
        for (guint i = 0; i < queue->len; i++) {
            double x = common + s.own_noise / 100 * normal(random), us = exp(normal(random) / 20);
            if (100 * g_rand_double(random) < s.disturbed)
                x += g_rand_double_range(random, -0.7, 0.7);
            pair_sample found = {true,
                                 x,
                                 .time_us = {us, us * exp(x)},
                                 .mean_us = {us, us * exp(x) * (1 + s.stalls / 100)},
                                 .pair = number,
                                 .seconds = 1};
            g_array_append_val(((samples *)queue->pdata[i])->pairs, found);
        }
    }
    return all;
}

typedef struct {
    int missed, slower, holding;
} counts;

static counts count_runs(scenario s, int runs) {
    sequential_test test = sequential_test_for(PROBLEMS, 2);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    counts found = {0};
    for (int run = 0; run < runs; run++) {
        g_autoptr(GPtrArray) all = simulate(s, &test, 24, random);
        total_time total = estimate_total(all, &test);
        found.missed += !(total.low <= 1 + s.slowdown / 100 && 1 + s.slowdown / 100 <= total.high);
        found.slower += total.verdict == VERDICT_SLOWER;
        found.holding += total.holds;
    }
    print_message("%d missed, %d slower and %d holding of %d\n", found.missed, found.slower,
                  found.holding, runs);
    return found;
}

/* The interval is meant to miss 1 in 100. */
static void the_interval_has_the_true_ratio(void **state) {
    (void)state;
    assert_in_range(count_runs((scenario){0, 5}, 150).missed, 0, 4);
    assert_in_range(count_runs((scenario){0, 1, 5}, 150).missed, 0, 4);
    assert_in_range(count_runs((scenario){0, 2, 1, 15}, 150).missed, 0, 4);
}

static void three_percent_is_told_from_none(void **state) {
    (void)state;
    assert_int_equal(count_runs((scenario){0, 2, 0.5, 5}, 30).holding, 30);
    assert_in_range(count_runs((scenario){3, 2, 0.5, 5}, 30).slower, 28, 30);
}

static void noise_or_stalls_never_hold(void **state) {
    (void)state;
    assert_int_equal(count_runs((scenario){5, 15}, 30).holding, 0);
    assert_int_equal(count_runs((scenario){0, 1, .stalls = 10}, 10).slower, 10);
}

static void pairs_go_where_the_uncertainty_is(void **state) {
    (void)state;
    sequential_test test = sequential_test_for(PROBLEMS, 2);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) all = simulate((scenario){0, 3}, &test, 40, random);
    assert_in_range(((samples *)all->pdata[0])->pairs->len, 30, 40);
    assert_int_equal(((samples *)all->pdata[PROBLEMS - 1])->pairs->len, 4);
    /* However light it seems, a problem that has not been timed leaves the total open. */
    samples_add(all, "", PROBLEMS)->calls = 1;
    assert_false(estimate_total(all, &test).holds);
}

static void large_inputs_are_filled_once(void **state) {
    (void)state;
    enum { LARGE = 40 << 20 };
    shared_data shared;
    int file = shared_data_create(2.5 * LARGE, &shared);
    for (int turn = 0; turn < 2; turn++) {
        buffer_cache *cache = buffer_cache_new();
        for (uint8_t key = 1; key <= 3; key++) {
            buffer *b = buffer_cache_get(cache, key, LARGE - 1, AT_END);
            /* The third does not fit. */
            assert_int_equal(shared_data_map(&shared, b), turn == 1 && key < 3);
            if (!b->is_shared) {
                memset(b->data, key, b->size);
                shared_data_store(&shared, b);
            }
            assert_true(all_bytes_are(b->data, b->size, key));
        }
        buffer_cache_free(cache);
    }
    close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_interval_has_the_true_ratio),
                                       cmocka_unit_test(three_percent_is_told_from_none),
                                       cmocka_unit_test(noise_or_stalls_never_hold),
                                       cmocka_unit_test(pairs_go_where_the_uncertainty_is),
                                       cmocka_unit_test(large_inputs_are_filled_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
