/* How to fill a tensor. A checker chooses a fill_spec for each input, and generate.c follows it. */
#pragma once

#include "harness/problem/plan.h"

/* Each problem is checked on exact data, on which little or nothing rounds, and on full-range data,
 * which has every magnitude and mantissa bit. It is timed on ordinary data, of moderate size. */
typedef enum { DATA_EXACT, DATA_FULL_RANGE, DATA_ORDINARY } data_kind;

typedef enum {
    /* Multiples of `step`, evenly from `low` to `high`. */
    FILL_GRID,
    /* Every mantissa bit, evenly from `low` to `high`. */
    FILL_UNIFORM,
    /* Mostly within `typical` of 0, but also every magnitude from `low` to `high`, values halfway
     * between those of narrower types, and the edge values and their neighbours. For an integer
     * type: all of its values from `low` to `high`, and those two ends. */
    FILL_WIDE,
    /* Positive, near `typical`: powers of two at even indices, and full mantissas at odd ones. */
    FILL_SCALES,
    /* The edge values, in order, over and over. */
    FILL_LISTED,
    /* As FILL_SCALES, but all are powers of two. */
    FILL_POWERS,
    /* What the spec's formula makes of evenly spread values. */
    FILL_COMPUTED
} fill_kind;

enum { MAX_EDGE_VALUES = 8 };

typedef struct fill_formula fill_formula; /* in checker.h */

/* Without padding, so that its bytes can be hashed. */
typedef struct {
    fill_kind kind;
    int edge_value_count;
    double low, high, step, typical;
    union {
        double edge_values[MAX_EDGE_VALUES];
        double parameters[MAX_EDGE_VALUES]; /* of the formula */
    };
    special_places specials; /* see special_values.h */
    const fill_formula *formula;
} fill_spec;

/* These keep within what `type` can hold. */
fill_spec fill_grid(qb_type type, double step, double low, double high);
fill_spec fill_uniform(qb_type type, double low, double high);
fill_spec fill_wide(qb_type type, double typical, double limit);

/* For a tensor of which nothing special is known: values of about `size`. */
fill_spec fill_default(qb_type type, data_kind kind, double size);

/* For an input that passes straight to an output: a fine grid on exact data, and every magnitude up
 * to `limit` on full-range data. */
fill_spec fill_spanning(qb_type type, data_kind kind, double typical, double limit);

/* For the s8 tensor that decides a select. */
fill_spec fill_condition(data_kind kind);

/* A size of results that now and then saturates a narrow type, and leaves fractions for ties. */
double typical_size(qb_type type);

/* The one scale or zero point of src, the weights or dst in this pass: as the problem states it,
 * or another if the plan has new quantizers. */
double common_scale(const plan *pl, qb_role tensor);
double common_zero_point(const plan *pl, qb_role tensor);

/* The zero points that qbench generates lie within this of 0. */
enum { ZERO_POINT_SIZE = 60 };

/* About how large the scales of such a tensor are. Never 0. */
double scale_size(const plan *pl, qb_role tensor);

/* The last ones added are the first to be placed in a small tensor. */
void fill_add_edge_value(fill_spec *spec, double x);
