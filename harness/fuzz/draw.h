/* Random problems that are valid, and cheap to check on average. */
#pragma once

#include "harness/problem/driver.h"

/* The unit of cost is about the time to check one element. A problem above the usual cost is kept
 * with a chance that falls as its cost rises, so large ones come up but do not take up the whole
 * run. */
enum { FIRST_USUAL_COST = 1 << 11 };

void draw_problem(GRand *random, double usual_cost, const driver *d, problem *p);

/* `parent` with a few fields drawn again. */
void draw_variant(GRand *random, double usual_cost, const problem *parent, problem *p);
