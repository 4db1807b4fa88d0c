/* A text with alternatives in it, like a shell's a{b,c}d. It stands for every combination of
 * them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A piece is `text`, then one of `choices`, then `rest`. The last piece has only its text. */
typedef struct text_template {
    GString *text;
    GPtrArray *choices; /* of text_template */
    guint chosen;
    struct text_template *rest;
} text_template;

text_template *text_template_new(void);
void text_template_free(text_template *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_template, text_template_free)

/* Adds an empty choice to a piece, and returns it. */
text_template *text_template_add_choice(text_template *piece);

/* How many combinations there are. */
double text_template_count(const text_template *p);

/* Appends the text of the current combination. */
void text_template_print(const text_template *p, GString *out);

/* Moves to the next combination, varying the last choice fastest. False when it wraps round to the
 * first. */
bool text_template_advance(text_template *p);
