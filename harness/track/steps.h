/* Finds where series of times step to a new level. See docs/tracking.md for the method. */
#pragma once

#include <stddef.h>

/* A level must hold for two runs, as one alone may be a spike. */
enum { MIN_RUNS_PER_LEVEL = 2 };

typedef struct {
    size_t count;
    const double *times;
    double *levels; /* the result: a time for each, which changes only at a step */
} series;

/* The series are judged together: they share what they show of the noise, and the chance of a false
 * step is 1% for all of them. Steps of less than `least_ratio`, up or down, are passed over. */
void find_steps(const series *all, size_t count, double least_ratio);
