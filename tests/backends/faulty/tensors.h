/* Tensors as arrays of doubles in row-major order. The caller frees each array that it gets. */
#pragma once

#include "fault.h"

/* Zeros; never NULL, even for a count of 0. */
double *new_values(int64_t count);

/* Without a fault. write_values() writes the first `count` elements. */
double *read_values(const qb_tensor *t);
void write_values(const qb_tensor *t, const double *values, int64_t count);

/* With the fault, if it applies to `t`. save() may change `values`. */
double *load(const fault *f, const qb_tensor *t);
void save(const fault *f, const qb_tensor *t, double *values);

/* The element of `t` that goes with element `index` of `over`. The dims of `t` are aligned with the
 * last dims of `over`, and each divides its counterpart. */
int64_t broadcast_index(const qb_tensor *t, const qb_tensor *over, int64_t index);

/* As load(), with one value for each element of `over`. */
double *load_broadcast(const fault *f, const qb_tensor *t, const qb_tensor *over);

/* Sets the tag and the layout. */
void make_row_major(qb_tensor *t);

/* Rounds to nearest, with that many stored mantissa bits. */
double narrowed(double x, double bits);
