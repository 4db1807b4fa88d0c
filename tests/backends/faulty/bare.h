/* Passes on the bare operation: plain f32 copies of its tensors, and no attributes or bias.
 *
 * What all operations share is done around it: layouts and types in tensors.c, and the rest in
 * attributes.c. So a fault can stand between any two of those steps, such as in the rounding of a
 * result, and it can be planted with a type or a post-op that the library or the CPU lacks. */
#pragma once

#include "kernel.h"

/* Fills in the tensors of k->passed, and clears its attributes. */
void describe_bare(kernel *k);

qb_status execute_bare(const kernel *k, qb_text *reason);
