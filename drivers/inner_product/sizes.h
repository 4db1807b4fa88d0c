/* The sizes of an inner product, as in mb2ic16ih3iw3oc32. */
#pragma once

#include "harness/problem/shape.h"

typedef struct {
    shape src; /* mb, ic and up to three spatial sizes */
    int64_t oc;
} ip_sizes;

extern const value_type ip_sizes_value;
extern const struct value_kind ip_sizes_kind;
