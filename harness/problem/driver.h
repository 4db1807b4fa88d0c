/* A driver is a constant table that says what a problem is. The harness owns the loop. */
#pragma once

#include "harness/problem/plan.h"

struct driver {
    const char *name;
    const char *alias;
    const char *summary;
    const field *fields; /* the first is dims, which the canonical text gives without a flag */
    /* Adds the problem's tensors, or objects to it. */
    void (*plan)(plan *pl);
    const checker *checker;
};

/* Ends with NULL. */
extern const driver *const drivers[];

const driver *driver_find(const char *name, GError **error);
int driver_index(const driver *d);
