/* Pinning threads to cores, the CPU quota of cgroups, and the time that a job may take. */
#include "harness/run/process.h"
#include "harness/timing/machine.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <setjmp.h>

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
        cmocka_unit_test(only_the_default_timeout_grows_with_a_reference_kernel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
