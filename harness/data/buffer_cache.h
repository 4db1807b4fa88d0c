/* A worker's memory: buffers fenced by pages that fault, kept under keys in a bounded cache.
 * Problems that follow each other mostly share their tensors, which are then made once. */
#pragma once

#include "harness/data/checker.h"

typedef struct {
    uint64_t key;
    uint8_t *data;
    size_t size;
    bool is_new;    /* its contents are not yet what the key stands for */
    uint8_t *pages; /* all that lies between the fences */
    size_t span;
    bool sealed;
    uint64_t last_use;
} buffer;

/* Which fence the data touches. Only the first is aligned to more than the size is. */
typedef enum { AT_START, AT_END } guard_side;

buffer_cache *buffer_cache_new(void);
void buffer_cache_free(buffer_cache *s);

/* Buffers got before this call may be dropped from now on, unless they are kept. */
void buffer_cache_next_round(buffer_cache *s);
void buffer_cache_keep(buffer_cache *s, buffer *b);

/* NULL if there is no memory for it. Others may be left half made then: drop the whole store. */
buffer *buffer_cache_get(buffer_cache *s, uint64_t key, size_t size, guard_side place);

/* Makes it read-only, so that a kernel that writes to an input faults. */
void buffer_seal(buffer *b);

/* Fills, and checks, the bytes between the data and the farther fence. */
void buffer_poison_slack(buffer *b, uint8_t poison);
bool buffer_slack_is(const buffer *b, uint8_t poison);

bool all_bytes_are(const uint8_t *bytes, size_t size, uint8_t value);
