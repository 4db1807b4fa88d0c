/* A record of what a kernel made of the special values, whether or not that is judged. It is words
 * such as "src=-inf:0", joined by spaces, so that two runs can be compared. */
#pragma once

#include "harness/problem/plan.h"

/* From the outputs as they are now. "" if the inputs have no special values. */
qb_text special_results(const plan *pl);
