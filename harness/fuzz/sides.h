/* Opens what the fuzzer runs on: one build, or with --base two, on the same ISAs and threads. */
#pragma once

#include "harness/fuzz/target_pool.h"

typedef struct {
    const char *base, *new; /* as in `ab`, or "" if not given */
    target_options target;
} side_options;

/* `*base` stays NULL without --base. Otherwise an index means the same ISA and thread count in both
 * pools, and both have been probed. The caller frees the pools, even after an error. */
bool open_sides(const side_options *options, target_pool **new, target_pool **base, GError **error);
