/* Judges changes of time between separate runs, which differ by far more than the spread within one
 * run suggests. Every quantity here is the natural logarithm of a ratio. docs/tracking.md has
 * the method. */
#pragma once

#include "harness/gate/comparison.h"

/* Half the width of a 95% interval, in standard deviations. */
#define DEVIATES_95 1.96

typedef struct {
    double change;     /* log(new time / base time), or NAN if either is missing */
    double own_noise;  /* the standard deviation that the problem's own figures suggest */
    bool impl_changed; /* another implementation ran, so the change is no sample of the noise */
} time_change;

typedef struct {
    double deviation; /* the standard deviation of a change that is only noise */
    double drift;     /* the part of all problems' common change that the machine may have caused */
    /* How many deviations are significant, corrected for the number of problems. */
    double deviates;
    double least; /* the smallest change that noise cannot explain */
} run_noise;

/* `stated` is --noise: the most that the user expects runs to differ by. */
run_noise estimate_noise(const time_change *changes, size_t count, double stated);

/* Sets the comparison's ratio, its interval and its verdict. */
void judge_change(time_change change, const run_noise *noise, double threshold, comparison *c);
