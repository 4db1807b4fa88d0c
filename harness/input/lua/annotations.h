/* What a problem file says of its own problems: that they provoke known defects on purpose, and
 * which of them a library must run. */
#pragma once

#include "harness/input/lua/sandbox.h"
#include "harness/problem/list.h"

/* Defines the Lua functions. Each emits a text that begins with ANNOTATION_MARK. */
#define ANNOTATION_MARK '!'
void define_annotations(lua_State *lua);

/* An empty array of claims. */
GArray *annotations_new(void);

/* `where` is a "file:line", and `text` is what was emitted there. */
bool annotations_add(GArray *annotations, const char *where, const char *text, GError **error);

/* Marks the last problem of the list, which the call at `where` added. */
void annotations_apply(const GArray *annotations, const char *where, problem_list *list);
