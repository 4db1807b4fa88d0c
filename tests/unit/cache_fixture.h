/* The setup and teardown of a cmocka group whose tests share a buffer cache as their state. */
#pragma once

#include "harness/data/buffer_cache.h"

static inline int make_cache(void **state) {
    *state = buffer_cache_new();
    return 0;
}

static inline int free_cache(void **state) {
    buffer_cache_free(*state);
    return 0;
}
