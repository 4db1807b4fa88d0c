/* What surrounds a bare operation, which is the same for every driver:
 *
 *   y = operation(src - zero point, weights - zero point) * src scale * weights scale + bias
 *   dst = post-ops(y) / dst scale + dst zero point */
#pragma once

#include "fault.h"

/* Whether the tensor is applied here, and is kept from the real backend. */
bool is_attribute(const qb_tensor *t);

/* The scales of a factor if they vary along the sum, as only a matmul's can. Otherwise NULL. */
const qb_tensor *scales_of_terms(const qb_op *op, qb_role input);

/* Applies the zero points and those scales. `x` holds the values of `input`. */
void dequantize(const fault *f, const qb_op *op, const qb_tensor *input, double *x);

/* Turns the result of the bare operation into the values of dst. */
void apply_attributes(const fault *f, const qb_op *op, double *x);

/* Writes the compensation tensors, if there are any, from the values that dst has now. */
void save_compensation(const fault *f, const qb_op *op);
