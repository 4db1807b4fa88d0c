/* Normally distributed noise, for the tests of statistics. */
#pragma once

#include <glib.h>
#include <math.h>

/* A standard normal deviate, by the method of Box and Muller. */
static inline double normal(GRand *random) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}
