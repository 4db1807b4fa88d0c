/* Sizes that are written as keys with numbers, in any order, as in mb2ic16oc32. */
#pragma once

#include "harness/problem/shape.h"

enum { ABSENT = -1 };

/* Gives each of the keys, which end with NULL, its number or ABSENT. `example` is for the error. */
bool read_size_keys(const char *text, const char *const *keys, const char *example, int64_t *sizes,
                    GError **error);

/* The first two dims, as in mb2ic16. */
void print_channels(const shape *s, GString *out);

/* Appends the sizes of the dims d, h and w, of which any may be ABSENT. One that is left out
 * repeats the one before it. `letter` begins their keys, as in ih. */
bool add_spatial_sizes(const int64_t *sizes, char letter, shape *s, GError **error);

/* The reverse, for `count` dims, of which the last is w. */
void print_spatial_sizes(const int64_t *sizes, int count, char letter, GString *out);
