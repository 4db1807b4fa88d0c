/* Applies benchdnn's words to the settings: a driver, an option, or sizes. */
#pragma once

#include "harness/input/benchdnn/settings.h"
#include "harness/problem/list.h"

#define NEEDS_DRIVER "needs a driver: give --driver=NAME, with a name from qbench --help"

/* Chooses the driver, with each of its options at the default. */
bool settings_start(settings *s, const driver *d, GError **error);

/* `word` begins with a dash. */
bool settings_set(settings *s, const char *word, GError **error);

/* Whether the option is about how benchdnn runs, and not about a problem. */
bool is_run_option(const char *word);

/* In expand.c. Adds a problem for each combination. `sizes` may end in a name. */
bool settings_expand(settings *s, const char *sizes, problem_list *list, GError **error);

/* In special_options.c: the options that no field has, or that mean more than their field. */
bool is_special_option(const settings *s, const char *name);
bool set_special_option(settings *s, const char *name, const char *value, GError **error);
