/* Faults in which a kernel reads a factor where it has no element: in the padding beside a window,
 * or along a dim that is broadcast. The real backend gets a wider copy of the factor. */
#pragma once

#include "kernel.h"

/* Gives `copy` its dims, and the real backend the windows that go with them. */
void widen(kernel *k, qb_tensor *copy);

/* As load(), with a value for each element of the copy. */
double *load_widened(const kernel *k, const qb_tensor *t, const qb_tensor *copy);
