/* Reads a plan's epilogue (post-ops, dst scale and dst zero point) for a driver's checker. */
#pragma once

#include "harness/data/checker.h"
#include "references/post_ops.h"

/* How large the results should be before the epilogue. Without post-ops, they now and then saturate
 * a narrow output. With them, they leave room. */
double result_size(const plan *pl, qb_type output);

/* For the dst that a sum post-op adds to. */
fill_spec fill_old_dst(const plan *pl, const operand *dst);

/* For reference(): the epilogue of one element of dst, to pass to reference_epilogue(). */
epilogue read_epilogue(const plan *pl, const operand *dst, int64_t index);

/* For expect(): passes the intervals of part of dst through the epilogue. */
void apply_epilogue(const plan *pl, const operand *dst, chunk part, interval *values);
