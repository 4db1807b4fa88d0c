/* Failures, grouped with their like. */
#pragma once

#include "harness/fuzz/failure.h"
#include "harness/fuzz/traits.h"

typedef struct {
    failure *smallest;
    char *name; /* such as "quantize-2"; its files have it too */
    int64_t failures;
    /* Of trait_set. A failure in the same manner that has all the traits of one is like it. */
    GArray *trait_sets;
} finding;

/* Of finding. */
GPtrArray *findings_new(void);

/* With NULL `traits`, any finding in the same manner will do. NULL if there is none. */
finding *findings_match(const GPtrArray *findings, const failure *fault, const trait_set *traits);

/* Takes over a shrunk failure, which had `first_traits` before. NULL if it is like an earlier one.
 */
finding *findings_add(GPtrArray *findings, failure *fault, const trait_set *first_traits);
