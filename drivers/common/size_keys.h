/* Sizes that are written as keys with numbers, in any order, as in mb2ic16oc32. */
#pragma once

#include "harness/problem/shape.h"

enum { ABSENT = -1 };

/* Gives each of the keys, which end with NULL, its number or ABSENT. `example` is for the error. */
bool read_size_keys(const char *text, const char *const *keys, const char *example, int64_t *sizes,
                    GError **error);
