/* Layout tags: acdb, aBcd16b, named ones such as nhwc, and ones for any rank such as axb. */
#pragma once

#include "harness/problem/shape.h"

enum { TAG_SIZE = sizeof((qb_tensor *)0)->tag };

/* "any", "undef", or letters from a, perhaps with an x for the remaining dims. */
typedef struct {
    char text[TAG_SIZE];
} tag;

typedef struct {
    int64_t count;
    tag items[MAX_INPUTS];
} tag_list;

extern const value_type tag_value, tag_list_value;

bool parse_tag(const char *text, tag *result, GError **error);

/* The one spelling of a tag at a rank: "abx" for row-major, and else its letters. */
void print_tag(GString *out, const tag *t, int rank);

/* Whether the backend chooses the layout. */
bool tag_is_open(const char *text);

/* Replaces x by the letters that it stands for at this rank. */
tag tag_for_rank(const tag *t, int rank);

/* From a tag without x. */
bool tag_to_layout(const char *text, int rank, const int64_t *dims, qb_layout *layout,
                   GError **error);
