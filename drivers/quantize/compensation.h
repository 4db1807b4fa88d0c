/* The sums that oneDNN keeps behind quantized weights, to undo the shift of an s8 or asymmetric
 * source. Each is an output of its own here. */
#pragma once

#include "harness/data/checker.h"

typedef struct {
    bool given[2]; /* by qb_compensation */
    int masks[2];
} compensations;

extern const value_type compensations_value;
extern const struct value_kind compensations_kind;

void plan_compensations(plan *pl, const compensations *wanted, const operand *dst);

/* They are judged against the dst that the kernel wrote, since an element near a tie has two right
 * values. */
bool prepare_compensations(plan *pl, buffer_cache *memory);
void expect_compensation(const plan *pl, const operand *output, chunk part, interval *expected);
