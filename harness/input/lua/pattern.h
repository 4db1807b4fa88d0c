/* A text with choices in it, which stands for every way to make them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `text`, then one of `choices`, then `rest`. The last piece has neither of those two. */
typedef struct pattern {
    GString *text;
    GPtrArray *choices; /* of patterns */
    guint chosen;
    struct pattern *rest;
} pattern;

pattern *pattern_new(void);
void pattern_free(pattern *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pattern, pattern_free)

/* Adds an empty choice to a piece, and returns it. */
pattern *pattern_add_choice(pattern *piece);

/* How many texts it stands for. */
double pattern_count(const pattern *p);

void pattern_print(const pattern *p, GString *out);

/* Moves on like an odometer, the last choice fastest. False when it is back at the first text. */
bool pattern_advance(pattern *p);
