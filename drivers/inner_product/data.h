/* Data for dot products, and what the bounds may assume of it. */
#pragma once

#include "drivers/common/contraction.h"

/* A plan's first two operands are the factors, and its third is the result. */
fill_spec product_fill_spec(const plan *pl, const operand *o, data_kind kind);

reduction product_reduction(const plan *pl);
