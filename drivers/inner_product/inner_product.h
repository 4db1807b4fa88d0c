/* What the files of the inner product driver share. */
#pragma once

#include "harness/data/checker.h"
#include "references/inner_product.h"

/* The sizes, as in mb2ic16ih3iw3oc32. */
typedef struct {
    shape src; /* mb, ic and up to three spatial sizes */
    int64_t oc;
} ip_sizes;

extern const value_type ip_sizes_value;
extern const struct value_kind ip_sizes_kind;

/* In data.c: the data, and what the error bound may assume of it. In every direction, the plan's
 * first two operands are the factors, and its third is the result. */

fill_spec inner_product_fill_spec(const plan *pl, const operand *o, data_kind kind);

accumulator_spec inner_product_accumulator(const plan *pl);
