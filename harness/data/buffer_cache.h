/* A worker's memory: buffers between guard pages, kept under keys in a cache of bounded size.
 * Problems that follow each other mostly share their tensors, which are then filled only once. */
#pragma once

#include "harness/data/checker.h"

typedef struct {
    uint64_t key;
    uint8_t *data;
    size_t size;
    bool is_new;    /* its contents are not yet what the key stands for */
    uint8_t *pages; /* all that lies between the guard pages: `span` bytes */
    size_t span;
    bool is_read_only;
    bool is_shared;    /* its pages are those of a file: see shared_data.h */
    uint64_t last_use; /* the generation of the cache that last asked for it */
} buffer;

/* The end of the data that touches a guard page. With AT_END, the data is only as aligned as its
 * size is. */
typedef enum { AT_START, AT_END } guard_side;

buffer_cache *buffer_cache_new(void);
void buffer_cache_free(buffer_cache *cache);

/* Lets the cache drop the buffers that it has handed out so far, except those that are then passed
 * to buffer_cache_keep(). */
void buffer_cache_release(buffer_cache *cache);
void buffer_cache_keep(buffer_cache *cache, buffer *b);

/* NULL if there is no memory for it. The caller then frees the whole cache, since other buffers may
 * be left half filled. */
buffer *buffer_cache_get(buffer_cache *cache, uint64_t key, size_t size, guard_side side);

/* A writable buffer of any contents, whose data begins `offset` bytes after a page boundary, or
 * ends at a guard page if that is OFFSET_AT_END. Sizes that need equally many pages share it. */
enum { OFFSET_AT_END = -1, MAX_OFFSET = 64 };
buffer *buffer_cache_scratch(buffer_cache *cache, uint64_t key, size_t size, int offset);

/* So that a kernel that writes to an input faults. */
void buffer_make_read_only(buffer *b);

/* The slack is the bytes between the data and the guard pages. */
void buffer_poison_slack(buffer *b, uint8_t poison);
bool buffer_slack_is(const buffer *b, uint8_t poison);

bool all_bytes_are(const uint8_t *bytes, size_t size, uint8_t value);
