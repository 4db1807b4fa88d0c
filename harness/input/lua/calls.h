/* The functions of a problem file. They run in the sandbox, and emit a problem for each
 * combination of the values in each { ... }. */
#pragma once

#include "harness/input/lua/sandbox.h"

/* A call emits CALL_MARK and its "file:line". Then each of its problems emits lines: the driver's
 * name, and "key=value" for each key. */
#define CALL_MARK '@'

int define_problem_calls(lua_State *lua);
