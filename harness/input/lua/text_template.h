/* A text with choices in it, which stands for every way to make them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* `text`, then one of `choices`, then `rest`. The last piece has neither of those two. */
typedef struct text_template {
    GString *text;
    GPtrArray *choices; /* of patterns */
    guint chosen;
    struct text_template *rest;
} text_template;

text_template *text_template_new(void);
void text_template_free(text_template *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_template, text_template_free)

/* Adds an empty choice to a piece, and returns it. */
text_template *text_template_add_choice(text_template *piece);

/* How many texts it stands for. */
double text_template_count(const text_template *p);

void text_template_print(const text_template *p, GString *out);

/* Moves on like an odometer, the last choice fastest. False when it is back at the first text. */
bool text_template_advance(text_template *p);
