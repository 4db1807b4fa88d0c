/* Where a tensor's elements lie in memory. */
#pragma once

#include "harness/problem/problem.h"

/* Gives a tensor that has its dims a layout: from the tag, or from the problem's strides or view at
 * position `place`. */
bool lay_out(qb_tensor *t, const problem *p, const tag *given, int place, GError **error);
