/* A command is a constant table too: main() parses its options, and prints its help. */
#pragma once

#include "harness/base/field.h"

/* A table of options, and where its struct lies in the command's own. A list ends with no table. */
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
    /* Whether options that it does not know are left among the words, as a problem's fields. */
    bool takes_problems;
    /* Whether it reads the reports of runs and writes another kind, which must not replace one. */
    bool protects_run_reports;
    /* Optional, and called even if the options are bad: sees to it that the files of an earlier run
     * cannot be taken for this one's. */
    void (*begin)(const void *options);
    /* `words` are the arguments that were not its options. With an error, the code is ignored. */
    exit_code (*run)(const void *options, char **words, GError **error);
} command;

/* Each is in NAME_command.c. */
extern const command run_command, import_command, ab_command, compare_command, history_command,
    merge_command, report_command, fuzz_command, sweep_command, known_command;

/* Of the driver that the arguments name, or else of the command. `commands` ends with NULL. */
bool print_help(const command *const *commands, const command *c, char **arguments, GError **error);

void print_version(void);
