/* A finding is a group of failures that probably have one cause. */
#pragma once

#include "harness/fuzz/failure.h"
#include "harness/fuzz/traits.h"

typedef struct {
    failure *smallest;
    char *name; /* "DRIVER-N", which also names its files */
    int64_t failures;
    /* Of trait_set. A failure belongs to the finding if it has the same signature, and all the
     * traits of one of these sets. */
    GArray *trait_sets;
} finding;

/* An empty array of findings. */
GPtrArray *findings_new(void);

/* The finding that the failure belongs to, or NULL. If `traits` is NULL, only the signature
 * counts. */
finding *findings_match(const GPtrArray *findings, const failure *fault, const trait_set *traits);

/* Takes ownership of a shrunk failure, whose traits before shrinking were `first_traits`. Returns
 * its new finding, or NULL if it joined an earlier one. */
finding *findings_add(GPtrArray *findings, failure *fault, const trait_set *first_traits);
