/* What a file in the sandbox can call, and how files are loaded there. */
#pragma once

#include "harness/input/lua/sandbox.h"

void open_safe_library(lua_State *lua);

/* Pushes what the file returns. Any error ends the run. `module` is NULL for the main file. */
void run_file(lua_State *lua, const char *path, const char *module);

/* The innermost frame that belongs to a file, with its source and current line. */
bool calling_file(lua_State *lua, lua_Debug *frame);

/* As sandbox_refuse(), for a message that already names its place. */
G_NORETURN void sandbox_refuse_at(lua_State *lua, const char *message);

/* Moves the time limit on for text that is read or emitted, so that long honest files load. */
void allow_time_for(lua_State *lua, size_t bytes);
