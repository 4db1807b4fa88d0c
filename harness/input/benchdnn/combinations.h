/* The benchdnn options in force. Each has a list of alternatives, and a word of sizes stands for
 * one problem with each combination of them. */
#pragma once

#include "harness/problem/problem.h"

enum { MAX_ALTERNATIVES = 2000 };

typedef struct {
    GArray *options; /* those that are set */
    problem defaults;
} combinations;

combinations *combinations_new(const driver *d);
void combinations_free(combinations *all);

bool combinations_has(const combinations *all, const char *option);
void combinations_unset(combinations *all, const char *option);

/* Adds an alternative to `option`, which sets the field `f`. The option's name must outlive `all`.
 * `given` is the alternative as it was written, and `text` is our spelling of it; an empty one
 * stands for the default. */
bool combinations_add(combinations *all, const char *option, const field *f, const char *given,
                      const char *text, GError **error);

double combinations_count(const combinations *all);

/* Sets the fields of `p` that the current combination has values for. */
void combinations_apply(const combinations *all, problem *p);

/* Moves to the next combination. After the last, it returns false and is at the first again. */
bool combinations_next(combinations *all);

/* How the option's current alternative was written, or "" if the option is not set. */
const char *combinations_given(const combinations *all, const char *option);

/* Whether the option is at its first alternative, or is not set. */
bool combinations_is_first(const combinations *all, const char *option);
