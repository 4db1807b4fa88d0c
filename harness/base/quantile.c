/* Quantiles by sorting. */
#include "harness/base/quantile.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double quantile(double *values, size_t count, double share) {
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, ascending);
    double place = share * (double)(count - 1), below = values[(size_t)floor(place)];
    return below + (place - floor(place)) * (values[(size_t)ceil(place)] - below);
}
