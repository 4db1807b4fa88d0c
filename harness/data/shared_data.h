/* Large inputs that many workers need, such as those of the pairs of `ab`. The first worker that
 * fills one stores it in a file in memory, and the others map that. Only one worker may use the
 * file at a time. */
#pragma once

#include "harness/data/buffer_cache.h"

/* How a worker finds the file. All zeros for none. */
typedef struct {
    char path[48];
    int64_t most_bytes;
} shared_data;

/* For the supervisor. The file lasts until the returned descriptor is closed. */
int shared_data_create(double most_bytes, shared_data *s);

/* Gives a new buffer the contents that were stored under its key, read-only. False if there are
 * none. `s` may be NULL. */
bool shared_data_map(const shared_data *s, buffer *b);

/* Stores a filled buffer, if it is large and there is room, and maps it as the others will. */
void shared_data_store(const shared_data *s, buffer *b);
