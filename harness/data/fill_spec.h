/* How to fill a tensor. Drivers choose recipes; harness/data/generate.c follows them. */
#pragma once

#include "harness/problem/problem.h"

/* Each problem is checked on exact and on full-range data, and timed on ordinary data. */
typedef enum { DATA_EXACT, DATA_FULL_RANGE, DATA_ORDINARY } data_kind;

typedef enum {
    /* Multiples of `step`, evenly from `low` to `high`. */
    RECIPE_GRID,
    /* Every mantissa bit, evenly from `low` to `high`. */
    RECIPE_EVEN,
    /* Mostly within `typical` of 0, but also every magnitude from `low` to `high`, values halfway
     * between those of narrower types, and the landmarks and their neighbours. For an integer type:
     * all of its values from `low` to `high`, and those two ends. */
    RECIPE_WIDE,
    /* Positive, near `typical`: powers of two at even indices, and full mantissas at odd ones. */
    RECIPE_SCALES,
    /* The landmarks, in order, over and over. */
    RECIPE_LISTED
} recipe_kind;

enum { RECIPE_LANDMARKS = 8 };

/* Without padding, so that its bytes can be hashed. */
typedef struct {
    recipe_kind kind;
    int landmark_count;
    double low, high, step, typical;
    double landmarks[RECIPE_LANDMARKS];
} recipe;

/* These keep within what `type` can hold. */
recipe recipe_grid(qb_type type, double step, double low, double high);
recipe recipe_even(qb_type type, double low, double high);
recipe recipe_wide(qb_type type, double typical, double limit);

/* For a tensor of which nothing special is known: values of about `size`. */
recipe recipe_usual(qb_type type, data_kind kind, double size);

/* For an input that passes straight to an output: a fine grid on exact data, and every magnitude up
 * to `limit` on full-range data. */
recipe recipe_spanning(qb_type type, data_kind kind, double typical, double limit);

/* A size of results that now and then saturates a narrow type, and leaves fractions for ties. */
double typical_size(qb_type type);

/* About how large the scales of src, the weights or dst are. Never 0. */
double scale_size(const problem *p, qb_role tensor);

/* The last ones added are the first to be placed in a small tensor. */
void recipe_add_landmark(recipe *r, double x);
