/* The state that benchdnn's options leave behind for the sizes that follow them. */
#pragma once

#include "harness/input/benchdnn/combinations.h"
#include "harness/input/benchdnn/spelling.h"

#include <regex.h>

enum { GLOBAL_OPTIONS = 4 };

typedef struct {
    combinations *options;        /* NULL until there is a driver */
    char *global[GLOBAL_OPTIONS]; /* values that outlive --reset and a change of driver */
    spelling spelling;
    bool is_canonical; /* the words are qbench's own, so none of benchdnn's oddities apply */
    char *name, *scales, *output_scales, *default_scales;
    regex_t *match;
    double cases; /* so far, those that did not match included */
} settings;

void settings_clear(settings *s);

/* Unsets the driver, and all but the global options. */
void settings_reset(settings *s);

static inline const driver *settings_driver(const settings *s) {
    return s->options->defaults.driver;
}

static inline spelling settings_spelling(const settings *s) {
    return s->is_canonical ? SPELLING_OWN : s->spelling;
}

/* The driver's field, or NULL. */
const field *settings_field(const settings *s, const char *name);

/* Replaces the alternatives of `option`, which sets `f`, by the comma list `value`. */
bool settings_set_field(settings *s, const char *option, const field *f, const char *value,
                        GError **error);

/* As in benchdnn, the pattern is a POSIX basic regular expression. An empty one matches all. */
bool settings_set_match(settings *s, const char *pattern, GError **error);

/* Replaces one of the texts of the settings by a copy of `text`, or by NULL if that is empty. */
void keep_text(char **kept, const char *text);
