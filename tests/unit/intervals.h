/* What the tests of references/ have in common. */
#pragma once

#include "references/common/types.h"
#include "references/eltwise.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <mpfr.h>

static inline bool same_value(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

static inline bool admits(qb_type type, interval x, double got) {
    return type_admits(type_accept(type, x), got);
}

static inline interval backward_interval(qb_function f, double data, double diff_dst) {
    interval y;
    eltwise_backward_intervals(f, &data, &diff_dst, 1, &y);
    return y;
}

#define assert_ends(expression, least, most)                                                       \
    do {                                                                                           \
        interval x_ = (expression);                                                                \
        if (!same_value(x_.low, least) || !same_value(x_.high, most))                              \
            fail_msg("%s is [%.17g, %.17g]", #expression, x_.low, x_.high);                        \
    } while (0)

#define assert_point(expression, right) assert_ends(expression, right, right)

static inline float random_float(GRand *random, double low, double high) {
    return (float)g_rand_double_range(random, low, high);
}

/* Of either sign, with every binade from 2^least to 2^most as likely as any other. */
static inline float random_magnitude(GRand *random, int least, int most) {
    float size = ldexpf(random_float(random, 1, 2), g_rand_int_range(random, least, most));
    return g_rand_boolean(random) ? size : -size;
}

/* The set-up and tear-down of a group whose state is a seeded GRand. */
static inline int seed_random(void **state) {
    *state = g_rand_new_with_seed(1);
    return 0;
}

static inline int free_random(void **state) {
    g_rand_free(*state);
    mpfr_free_cache();
    return 0;
}
