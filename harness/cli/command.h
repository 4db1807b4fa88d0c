/* A command of qbench is a constant table, from which main() parses its options and prints its
 * help. */
#pragma once

#include "harness/base/field.h"

/* A table of options, and the offset of its struct within the command's options. A list of groups
 * ends with NULL `fields`. */
typedef struct {
    const field *fields;
    size_t offset;
} option_group;

typedef struct {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    size_t options_size;
    const option_group *groups;
    /* If set, unknown options are left among the words, as they may be a problem's fields. */
    bool takes_problems;
    /* It reads the reports of runs and writes another kind of CSV, which must not replace a run's
     * report. */
    bool protects_run_reports;
    /* Optional. It is called even if the options are bad, and makes sure that an earlier run's
     * files cannot be taken for this one's. */
    void (*begin)(const void *options);
    /* `words` are the arguments that are not its options. If it sets an error, the exit code is
     * EXIT_BAD_INPUT. */
    exit_code (*run)(const void *options, char **words, GError **error);
} command;

/* As fail(), for a command's run(). */
#define bad_input(error, ...) (error_set(error, __VA_ARGS__), EXIT_BAD_INPUT)

/* Each is defined in NAME_command.c. */
extern const command run_command, import_command, ab_command, compare_command, history_command,
    merge_command, report_command, fuzz_command, sweep_command, known_command;

/* Prints the help of the driver that the arguments name, or else of the command. `commands` ends
 * with NULL. */
bool print_help(const command *const *commands, const command *c, char **arguments, GError **error);

void print_version(void);
