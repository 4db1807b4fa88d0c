/* Version numbers such as 3.12.1, as integers that order them. */
#pragma once

#include "harness/base/text.h"

/* Of the up to three numbers that the text begins with. -1 if there is none. */
int64_t release_of(const char *text);

static inline int release_major(int64_t release) { return (int)(release >> 40); }
void print_release(GString *out, int64_t release);

/* From a list such as "2.6.3, 3.11.1-3.13.4": the first and the last release of each entry. */
GArray *parse_release_ranges(const char *list, GError **error);
