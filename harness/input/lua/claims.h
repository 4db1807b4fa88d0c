/* What a problem file says of its own problems: that they provoke known defects on purpose, and
 * which of them a library must run. */
#pragma once

#include "harness/input/lua/sandbox.h"
#include "harness/problem/list.h"

/* Defines the Lua functions. Each emits a text that begins with CLAIM_MARK. */
#define CLAIM_MARK '!'
void define_claims(lua_State *lua);

/* An empty array of claims. */
GArray *claims_new(void);

/* `where` is a "file:line", and `text` is what was emitted there. */
bool claims_add(GArray *claims, const char *where, const char *text, GError **error);

/* Marks the last problem of the list, which the call at `where` added. */
void claims_apply(const GArray *claims, const char *where, problem_list *list);
