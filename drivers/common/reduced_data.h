/* Test data for an input of which many elements make one result. */
#pragma once

#include "harness/data/checker.h"
#include "references/common/groups.h"

/* For the maximum of n values: most lie near `from`, and a few in n reach towards `to`. So the
 * maxima differ from each other, have either sign, and seldom tie. For a minimum, swap the two. */
fill_spec fill_peaks(double from, double to, double n);

/* This share of the elements is on the grid, and the rest is 0. So a long sum stays small. */
fill_spec fill_sparse(fill_spec grid, double share);

/* Each special value is the first member of a group of its own. The result that shows it is element
 * `results_per_group` times its group, or has its own index if that is 0. */
special_places group_specials(const operand *input, data_kind kind, const grouping *g,
                              int64_t results_per_group);
