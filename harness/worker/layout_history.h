/* To oneDNN's primitive cache, two layouts are equal if they differ only in the strides of dims of
 * 1. Its kernels do depend on those, so a problem may get an earlier one's kernel, and that may
 * hide a defect of its own. */
#pragma once

#include "harness/problem/plan.h"

/* Notes the plan's layouts in `seen`, a table of direct keys. True if one has such a twin there. */
bool layouts_have_twins(GHashTable *seen, const plan *pl);
