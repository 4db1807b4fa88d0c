/* The table with which an entry says how a variant differs from the problem. */
#pragma once

#include "harness/known/variant.h"

#include <lua.h>

/* Applies the table at that absolute index of the stack. A mistake in it raises a Lua error. */
void read_changes(lua_State *lua, int table, variant *v);
