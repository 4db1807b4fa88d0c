/* Splits a command line into the command's own options and the other words. */
#pragma once

#include "harness/cli/command.h"

typedef struct {
    const field *field;
    const char *value;
} given_option;

typedef struct {
    char *options;    /* the command's struct of options */
    GArray *given;    /* of given_option */
    GPtrArray *words; /* ends with NULL */
} arguments;

/* Accepts --NAME=VALUE, --NAME VALUE, and a bare --NAME for a boolean. --rerun adds the settings of
 * its report. After an error, the valid options are still set. */
bool arguments_parse(arguments *a, const command *c, char **argv, GError **error);
void arguments_clear(arguments *a);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(arguments, arguments_clear)

/* The reader of problems reports unknown options, but knows only the drivers' fields. This adds a
 * suggestion to its error if one of the command's own options is close. */
void suggest_option(const command *c, GError **error);

/* Fails if an output would overwrite an input, another output or a stored report. */
bool check_output_paths(const command *c, const arguments *a, GError **error);
