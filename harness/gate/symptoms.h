/* Tells failures that are alike from those that are not, by what their rows say. */
#pragma once

#include "harness/problem/result.h"

/* The likely cause: the known defects, or else the driver, the kernel and the symptom. */
void print_cause(GString *out, const result *r);

/* Whether `new` has no symptom that `base` lacked, and no more wrong elements. */
bool is_wrong_in_the_same_way(const result *base, const result *new);
