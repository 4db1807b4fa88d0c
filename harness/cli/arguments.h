/* A command line, split into the command's own options and the other words. */
#pragma once

#include "harness/cli/command.h"

typedef struct {
    const field *field;
    const char *value;
} given_option;

typedef struct {
    char *options;    /* the command's struct */
    GArray *given;    /* of given_option */
    GPtrArray *words; /* ends with NULL */
} arguments;

/* Takes --NAME=VALUE, --NAME VALUE, and a bare --NAME for a truth value. --rerun adds the settings
 * of its report. After an error the options that were sound are set all the same. */
bool arguments_parse(arguments *a, const command *c, char **argv, GError **error);
void arguments_clear(arguments *a);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arguments, arguments_clear)

/* NULL if the option was not given. */
const char *given_value(const arguments *a, const char *name);

/* The reader of problems knows their fields, but not the command's own options. This adds the
 * nearest of those to its complaint about an unknown one. */
void suggest_option(const command *c, GError **error);

bool check_output_paths(const command *c, const arguments *a, GError **error);
