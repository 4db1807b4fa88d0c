/* Makes the values that a fill_spec describes. */
#pragma once

#include "harness/data/checker.h"

/* The codes of part of a tensor. Each is a function of the spec, the key and its index alone, so
 * chunks can be made in any order and on any thread. */
void generate(const fill_spec *spec, qb_type type, uint64_t key, chunk part, uint32_t *codes);
