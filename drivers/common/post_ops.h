#pragma once

#include "harness/data/checker.h"

/* Passes the intervals of part of dst through the plan's post-ops. */
void apply_post_ops(const plan *pl, const operand *dst, chunk part, interval *values);
