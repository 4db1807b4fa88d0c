/* The state that benchdnn's options set, and the problems that sizes make of it. */
#pragma once

#include "harness/input/benchdnn/axes.h"
#include "harness/input/benchdnn/spelling.h"
#include "harness/problem/list.h"

enum { LASTING_OPTIONS = 4 };

typedef struct {
    option_product *product;        /* NULL until there is a driver */
    char *lasting[LASTING_OPTIONS]; /* the values of those that outlive --reset and a change of
                                       driver */
    spelling spelling;
    bool is_canonical; /* the words are qbench's own, so each means just what it says */
    char *name, *scales, *output_scales, *default_scales;
    GRegex *match;
    double cases; /* so far, those that did not match included */
} settings;

void settings_clear(settings *s);

static inline spelling settings_spelling(const settings *s) {
    return s->is_canonical ? SPELLING_OWN : s->spelling;
}

/* Puts every option of the driver at its default. */
bool settings_start(settings *s, const driver *d, GError **error);

/* `word` begins with a dash. */
bool settings_set(settings *s, const char *word, GError **error);

/* The driver's field, or NULL. */
const field *settings_field(const settings *s, const char *name);

/* Replaces the alternatives of `option`, which sets `f`, by the comma list `value`. */
bool settings_set_field(settings *s, const char *option, const field *f, const char *value,
                        GError **error);

/* Replaces one of the texts of the settings by a copy of `text`, or by NULL if that is empty. */
void keep_text(char **kept, const char *text);

/* Whether the option is about how benchdnn runs, and not about a problem. */
bool is_run_option(const char *word);

/* Adds a problem for each combination. `sizes` may end in a name. */
bool settings_expand(settings *s, const char *sizes, problem_list *list, GError **error);
