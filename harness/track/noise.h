/* Judges times from separate runs, which differ by far more than one run's own spread suggests.
 * All sizes here are natural logarithms of ratios. See docs/tracking.md for the method. */
#pragma once

#include "harness/gate/comparison.h"

typedef struct {
    double change;     /* of the new time from the baseline's; NAN if either is missing */
    double own_noise;  /* the standard deviation that the problem's own figures show */
    bool impl_changed; /* another implementation ran, so the change says nothing of the noise */
} time_change;

typedef struct {
    double deviation; /* of a change that is only noise */
    double drift;     /* the part of the common change that may be the machine's own */
    double deviates;  /* how many deviations it takes to tell, among this many problems */
    double least;     /* the smallest change that the noise could not make */
} run_noise;

/* `stated` is the most that the user expects runs to differ by. */
run_noise estimate_noise(const time_change *changes, size_t count, double stated);

/* Sets the ratio, its interval and the verdict. */
void judge_change(time_change change, const run_noise *noise, double threshold, comparison *c);
