/* Problem files in Lua. See docs/problem-sets.md. */
#pragma once

#include "harness/problem/list.h"

/* Adds the file's problems: those of one driver, or all if `only` is NULL. */
bool read_lua(const char *path, const driver *only, problem_list *list, GError **error);

/* The call that adds this problem, and a line end. */
void print_lua(GString *out, const listed_problem *entry);

/* The call logged { ... } and a line end, or nothing if no time was logged. */
void print_lua_log_facts(GString *out, const log_facts *facts);
