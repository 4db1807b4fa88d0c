/* The working memory of a problem with --attr-scratchpad=user, or a workspace. It is the caller's
 * buffer, so it is guarded and poisoned as the tensors are. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *data; /* NULL if there is none */
    size_t size;
    uint8_t *mapping;
    size_t mapped;
} scratchpad;

/* False if there is no memory for it. */
bool scratchpad_map(scratchpad *s, size_t size);

/* A kernel that reads what it has not written gets NaN, or -1. */
void scratchpad_poison(const scratchpad *s);

void scratchpad_unmap(const scratchpad *s);
