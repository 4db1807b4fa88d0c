/* Pinning threads to cores, the CPU quota of cgroups, the load, and the time that a job may take.
 */
#include "harness/run/process.h"
#include "harness/timing/load.h"
#include "harness/timing/machine.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <setjmp.h>
#include <unistd.h>

#include <cmocka.h>

static void assert_places(int threads, const char *wanted) {
    char places[64];
    machine_places(threads, places, sizeof places);
    assert_string_equal(places, wanted);
}

/* A machine of two packages with two cores each. A core's two CPUs have consecutive numbers. */
static void threads_get_cores_before_siblings(void **state) {
    (void)state;
    g_setenv("HWLOC_SYNTHETIC", "package:2 l3:1(size=8388608) core:2 pu:2", TRUE);
    assert_places(4, "{0},{2},{4},{6}");
    assert_places(6, "{0},{2},{4},{6},{1},{3}");
    assert_places(9, "");
    assert_true(machine_cache_bytes() == 16 << 20);
    g_unsetenv("HWLOC_SYNTHETIC");
}

static void threads_stay_within_the_affinity(void **state) {
    (void)state;
    cpu_set_t before, one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    int here = sched_getcpu();
    CPU_ZERO(&one);
    CPU_SET((size_t)here, &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    g_autofree char *wanted = g_strdup_printf("{%d}", here);
    assert_places(1, wanted);
    assert_places(2, "");
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
}

static double quota_for(const char *memberships) {
    assert_true(g_file_set_contents("cgroup", memberships, -1, NULL));
    double quota = cgroup_cpu_quota("cgroup", ".");
    g_remove("cgroup");
    return quota;
}

static void the_tightest_quota_counts(void **state) {
    (void)state;
    static const char *const files[][2] = {{"cpu.max", "max 100000\n"},
                                           {"a", NULL},
                                           {"a/cpu.max", "150000 100000\n"},
                                           {"a/b", NULL},
                                           {"a/b/cpu.max", "400000 100000\n"},
                                           {"cpu,cpuacct", NULL},
                                           {"cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
                                           {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}};
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    assert_int_equal(g_chdir(root), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_true(files[i][1] ? g_file_set_contents(files[i][0], files[i][1], -1, NULL)
                                : g_mkdir(files[i][0], 0700) == 0);
    assert_true(quota_for("0::/a/b\n") == 1.5);
    assert_true(quota_for("5:memory:/x\n4:cpu,cpuacct:/docker/unseen\n") == 0.5);
    assert_true(isinf(quota_for("0::/\n")));
    assert_true(isinf(quota_for("")));
    for (size_t i = G_N_ELEMENTS(files); i > 0; i--)
        g_remove(files[i - 1][0]);
    g_remove(root);
}

/* Reads a made-up procfs. Its thread 0 stands for the calling one, and may run on `cpu`.
 * Its other thread, and its other CPU, exist on no machine. */
static load_reading *reading_of(int cpu, int own_wait_ms, int other_wait_ms, long stolen,
                                long elsewhere) {
    static const char *const folders[] = {"self", "self/task", "self/task/0", "self/task/99999999"};
    static const char *const files[] = {"self/task/0/schedstat", "self/task/99999999/schedstat",
                                        "stat"};
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    assert_int_equal(g_chdir(root), 0);
    assert_int_equal(g_mkdir_with_parents(folders[2], 0700) + g_mkdir(folders[3], 0700), 0);
    char texts[3][200];
    snprintf(texts[0], sizeof *texts, "777 %d000000 5\n", own_wait_ms);
    snprintf(texts[1], sizeof *texts, "777 %d000000 5\n", other_wait_ms);
    snprintf(
        texts[2], sizeof *texts,
        "cpu  1 2 3 4 5 6 7 %ld 0 0\ncpu%d 1 2 3 4 5 6 7 %ld 0 0\ncpu99999 1 2 3 4 5 6 7 %ld\n",
        stolen + elsewhere, cpu, stolen, elsewhere);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_true(g_file_set_contents(files[i], texts[i], -1, NULL));
    load_reading *reading = load_read(".");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_remove(files[i]);
    for (size_t i = G_N_ELEMENTS(folders); i > 0; i--)
        g_remove(folders[i - 1]);
    g_remove(root);
    return reading;
}

static double load_in_a_second(int own_wait_ms, int other_wait_ms, long stolen, long elsewhere) {
    int cpu = sched_getcpu();
    g_autoptr(load_reading) before = reading_of(cpu, 50, 60, 70, 80);
    g_autoptr(load_reading) after =
        reading_of(cpu, 50 + own_wait_ms, 60 + other_wait_ms, 70 + stolen, 80 + elsewhere);
    return load_between(before, after, 1e9);
}

static void the_load_is_that_of_the_worst_thread_and_cpu(void **state) {
    (void)state;
    long second = sysconf(_SC_CLK_TCK);
    assert_true(load_in_a_second(100, 300, 0, 0) == 30);
    assert_true(load_in_a_second(100, 0, second / 2 + 1, 0) == 60);
    assert_true(load_in_a_second(0, 0, 1, second) == 0);
    assert_true(load_in_a_second(900, 0, second, 0) == 100);
    g_autoptr(load_reading) none = load_read("/nonexistent");
    assert_true(isnan(load_between(none, none, 1e9)));
}

static void only_the_default_timeout_grows_with_a_reference_kernel(void **state) {
    (void)state;
    target given = {.timeout = 5}, unset = {.timeout = DEFAULT_TIMEOUT, .timeout_grows = true};
    activity small = {.reference_flops = 1e6}, large = {.reference_flops = 4e9};
    assert_true(job_timeout(&given, &large) == 5);
    assert_true(job_timeout(&unset, &small) == 120);
    assert_true(job_timeout(&unset, &large) == 480);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_get_cores_before_siblings),
        cmocka_unit_test(threads_stay_within_the_affinity),
        cmocka_unit_test(the_tightest_quota_counts),
        cmocka_unit_test(the_load_is_that_of_the_worst_thread_and_cpu),
        cmocka_unit_test(only_the_default_timeout_grows_with_a_reference_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
