/* Passes a problem on whole, for the real backend to compute in qbench's own buffers. */
#pragma once

#include "kernel.h"

/* Whether it is stated by ranges, or adds to its output. Such an operator has no bare form. */
bool is_framework_operator(const qb_op *op);

/* Fills in the tensors of k->passed. */
void describe_whole(kernel *k);

qb_status execute_whole(kernel *k, qb_text *reason);
