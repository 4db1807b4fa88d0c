/* Problems that are stated in min/max ranges, as frameworks state them. See docs/ranges.md. */
#pragma once

#include "harness/data/checker.h"
#include "references/ranges.h"

enum { RANGE_COUNT = QB_DST_RANGE + 1 };

typedef enum { NO_RANGE, RANGE_GIVEN, RANGE_OF_DATA, RANGE_PER_CHANNEL } range_source;

typedef struct {
    range_source source;
    float min, max;
} stated_range;

/* A driver that takes ranges has this as the first member of its own struct. */
typedef struct {
    stated_range of[RANGE_COUNT];
    int convention;
} ranges;

extern const value_type ranges_value;
extern const struct value_kind ranges_kind;
extern const char *const range_names[RANGE_COUNT];

/* clang-format off */
#define RANGE_FIELDS(help_text) \
    {"ranges", &ranges_value, OWN(ranges, of), "", "ranges in place of scales: " help_text, \
     .kind = &ranges_kind}, \
    {"convention", &choice_value, OWN(ranges, convention), "127.5", \
     "the s8 value of a range's end; that of u8 is 128 more", \
     .choices = (const char *const[]){"127.5", "127", NULL}}

#define RANGE_TENSORS \
    {"src_range", QB_RANGE, QB_SRC_RANGE}, {"src1_range", QB_RANGE, QB_SRC1_RANGE}, \
    {"wei_range", QB_RANGE, QB_WEIGHTS_RANGE}, {"bia_range", QB_RANGE, QB_BIAS_RANGE}, \
    {"sum_range", QB_RANGE, QB_SUM_RANGE}, {"dst_range", QB_RANGE, QB_DST_RANGE}, \
    {"output_range", QB_OUTPUT_RANGE}
/* clang-format on */

/* A driver's operation as it is when ranges are given. */
typedef struct {
    void (*plan)(plan *pl); /* adds to the driver's plan */
    checker checker;
} ranged_operator;

extern const ranged_operator ranged_quantize, ranged_sum, ranged_inner_product;

/* If the problem has ranges, adds the operator's plan to the driver's, and its checker takes the
 * place of the driver's. */
void plan_ranged_operator(plan *pl, const ranged_operator *ranged);

/* The rest is for the ranged operators. A step is the real value of 1 in an integer tensor. */

/* Of a tensor that holds a range. */
fill_spec range_fill_spec(const plan *pl, const operand *o, data_kind kind);

/* Adds the given ranges as tensors, and the output range if dst is an integer. Rejects the
 * problem unless each range comes from the source in `wanted`. */
void plan_ranges(plan *pl, const range_source wanted[RANGE_COUNT]);

const stated_range *stated(const plan *pl, qb_range which);
double convention_of(const plan *pl);

/* The step of a tensor by its range as the problem states it, for choosing data. */
double stated_step(const plan *pl, qb_range which, qb_type type);

/* These two are of the current pass. A float type needs no range to have a step. */
range given_range(const plan *pl, qb_range which);
factor given_step(const plan *pl, qb_range which, qb_type type);

/* Part of the output range, whose two elements are its min and its max. */
void expect_range(range r, chunk part, interval *expected);
void expect_symmetric_range(factor radius, chunk part, interval *expected);

static inline bool is_int8(qb_type type) { return type == QB_S8 || type == QB_U8; }
