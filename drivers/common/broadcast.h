/* The sizes of tensors that are broadcast against each other, as in 8x16x5:1x16. */
#pragma once

#include "harness/problem/problem.h"

/* They have one rank. Only a binary operation has the third, for the condition of a select. */
typedef struct {
    shape first, second, third;
} broadcast_sizes;

/* With the first, only the second shape may have a 1 where the other has not. With the second,
 * either may. */
extern const value_type one_way_sizes_value, two_way_sizes_value;
extern const struct value_kind one_way_sizes_kind, two_way_sizes_kind;

/* The shape that both are broadcast to. */
shape broadcast_shape(const broadcast_sizes *sizes);

/* The drop_dim() of a driver with such sizes. */
void drop_broadcast_dim(problem *p, int dim);
