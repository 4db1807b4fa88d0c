/* The data of an inner product, and what the error bound may assume of it. In every direction, the
 * plan's first two operands are the factors, and its third is the result. */
#pragma once

#include "harness/data/checker.h"
#include "references/inner_product.h"

fill_spec inner_product_fill_spec(const plan *pl, const operand *o, data_kind kind);

accumulator_spec inner_product_accumulator(const plan *pl);
