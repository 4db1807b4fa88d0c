/* Medians and other quantiles. */
#pragma once

#include <stddef.h>

/* Sorts the values, and interpolates between neighbours. NAN if there are none. */
double quantile(double *values, size_t count, double share);
