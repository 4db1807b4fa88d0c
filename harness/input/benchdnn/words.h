/* Problems from words: the flags of a command line, and the tokens of benchdnn batch files. */
#pragma once

#include "harness/problem/list.h"

/* `words` may hold --driver, --batch, problems' fields and sizes, and what benchdnn takes. */
bool read_words(char **words, problem_list *list, GError **error);

/* The words with --NAME VALUE as --NAME=VALUE, and a bare truth value as --NAME=true. */
GStrv join_option_values(char **words);
