/* Change-point detection: finds where a series of times steps to a new level. docs/tracking.md
 * has the method. */
#pragma once

#include <stddef.h>

/* A level must last for two runs, since a single run may be a spike. */
enum { MIN_RUNS_PER_LEVEL = 2 };

typedef struct {
    size_t count;
    const double *times;
    double *levels; /* the output: the fitted time of each run, which changes only at a step */
    /* The standard deviation of the logarithm of each time, if it is known; or NULL. */
    const double *deviations;
} time_series;

/* The series are judged together: they pool their estimates of the noise, and the chance of a false
 * step in any of them is 1%. Steps by less than `least_ratio`, up or down, are ignored. */
void find_steps(const time_series *all, size_t count, double least_ratio);
