/* The calls by which a Lua set annotates its own problems: provokes_known_issues(),
 * required_since(), not_required() and logged(). */
#pragma once

#include "harness/input/lua/sandbox.h"
#include "harness/problem/list.h"

/* Defines those Lua functions. logged() emits LOG_MARK and a line "key=value" for each key. Each of
 * the others emits a text that begins with ANNOTATION_MARK. */
#define ANNOTATION_MARK '!'
#define LOG_MARK '#'
void define_annotations(lua_State *lua);

/* An empty array of annotations. */
GArray *annotations_new(void);

/* `text` is what such a function emitted, and `where` is the "file:line" of its call. */
bool annotations_add(GArray *annotations, const char *where, const char *text, GError **error);

/* Applies the annotations to the list's last problem, which the call at `where` added. Only those
 * of the same file count, and the latest matching requirement wins. */
void annotations_apply(const GArray *annotations, const char *where, problem_list *list);
