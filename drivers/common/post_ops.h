/* Reads a plan's epilogue (post-ops, dst scale and dst zero point) for a driver's checker. */
#pragma once

#include "harness/data/checker.h"
#include "references/post_ops.h"

/* For reference(): the epilogue of one element of dst, to pass to reference_epilogue(). */
epilogue read_epilogue(const plan *pl, const operand *dst, int64_t index);

/* For expect(): passes the intervals of part of dst through the epilogue. */
void apply_epilogue(const plan *pl, const operand *dst, chunk part, interval *values);
