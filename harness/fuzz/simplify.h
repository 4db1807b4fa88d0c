/* The steps by which the fuzzer shrinks a failing problem. */
#pragma once

#include "harness/problem/driver.h"

/* The canonical texts of the valid problems that are one step simpler, the largest steps first. */
GPtrArray *simpler_problems(const problem *p);

/* Those of them that only have smaller sizes. */
GPtrArray *smaller_problems(const problem *p);

/* The valid problems with one size lowered to any number up to `most`, the least first. */
GPtrArray *short_problems(const problem *p, int64_t most);

/* These two are in reshape.c. The result of the first may be invalid, and may not even parse. */
void drop_dim(problem *p, int dim);

/* Fits the strides and views of `p` to its sizes, with the gaps that they left in `before`. With
 * `narrows`, no gap is wider than 1. */
void refit_placements(problem *p, const problem *before, bool narrows);
