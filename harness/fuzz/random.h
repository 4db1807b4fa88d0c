/* Random choices, from a seeded generator. */
#pragma once

#include <glib.h>
#include <stdbool.h>

static inline int below(GRand *random, int bound) { return g_rand_int_range(random, 0, bound); }
static inline bool one_in(GRand *random, int n) { return below(random, n) == 0; }
static inline bool with_chance(GRand *random, double p) { return g_rand_double(random) < p; }

/* Any element of an array. To favour one, repeat it. */
#define PICK(random, array) ((array)[below(random, G_N_ELEMENTS(array))])
