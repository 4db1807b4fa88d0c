/* Runs a user's Lua file without access to the system, within limits on time and memory.
 * Errors have the form "file:line: cause". */
#pragma once

#include "harness/base/error.h"

#include <lauxlib.h>
#include <lua.h>

/* Runs the file in a child process. `prepare` defines the functions that it may call. Only text
 * comes back: all that those functions passed to sandbox_emit(), in order, each text ending with
 * '\0'. */
GString *sandbox_run(const char *path, lua_CFunction prepare, GError **error);

void sandbox_emit(lua_State *lua, const char *text);

/* For a file that defines functions to be called later. sandbox_do_file() runs a user's file twice:
 * first in a child, which enforces the limits, and then in `lua` itself. */
lua_State *sandbox_new(void);
bool sandbox_do_file(lua_State *lua, const char *path, bool is_shipped, GError **error);
void sandbox_close(lua_State *lua);

/* Stops with an error at the file's current line. While the file is being loaded, no pcall can
 * catch it. */
G_NORETURN void sandbox_refuse(lua_State *lua, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Pushes "file:line" of the file's current line, and returns it. */
const char *sandbox_where(lua_State *lua);

/* In calls.c: the functions of a problem file. They run in the sandbox, and emit a problem for each
 * combination of the values in each { ... }. */

/* A call emits CALL_MARK and its "file:line". Then each of its problems emits lines: the driver's
 * name, and "key=value" for each key. */
#define CALL_MARK '@'

int define_problem_calls(lua_State *lua);
