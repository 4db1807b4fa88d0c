/* What the files of the sandbox share. sandbox.c runs the child, sandbox_library.c provides Lua's
 * functions and loads files, and sandbox_limits.c enforces the limits. */
#pragma once

#include "harness/input/lua/sandbox.h"

#include <limits.h>
#include <stdio.h>

/* MAX_SECONDS is CPU time, and grows by a second for each BYTES_PER_SECOND of text. A kernel timer
 * enforces it, because Lua's hooks do not run in finalizers or in C functions. */
enum { MAX_SECONDS = 3, BYTES_PER_SECOND = 4 << 20, MAX_MEMORY_MIB = 256, MAX_OUTPUT_MIB = 250 };

/* Memory that the child shares with its parent, which can read it however the child ended. */
typedef struct {
    char file[PATH_MAX];
    int line;                   /* the latest line that began to run, or 0 */
    char refusal[2 * PATH_MAX]; /* the message of sandbox_refuse(), or "" */
    bool out_of_memory, finished;
} child_state;

typedef struct {
    child_state *child_state; /* NULL outside a child */
    const char *source;       /* Lua's name for the file in `child_state` */
    FILE *out;
    size_t memory, output, uncredited_bytes;
} sandbox;

static inline sandbox *sandbox_of(lua_State *lua) {
    void *box;
    lua_getallocf(lua, &box);
    return box;
}

/* Lua's allocator, which enforces the limit on memory. */
void *sandbox_allocate(void *context, void *block, size_t old_size, size_t size);

/* Lua's line hook in a child. It records the file and line, for the parent's error message. */
void sandbox_note_line(lua_State *lua, lua_Debug *frame);

/* Opens the parts of Lua's standard library that cannot reach the system. */
void open_safe_library(lua_State *lua);

/* Runs a file, and pushes what it returns. Any error ends the run. `module` is NULL for the main
 * file. */
void run_file(lua_State *lua, const char *path, const char *module);

/* Finds the innermost stack frame that belongs to a file, with its source and current line. */
bool calling_file(lua_State *lua, lua_Debug *frame);

/* Like sandbox_refuse(), for a message that already begins with its file and line. */
G_NORETURN void sandbox_refuse_at(lua_State *lua, const char *message);

/* Extends the time limit for text that is read or emitted, so that a file is not refused merely for
 * being long. */
void allow_time_for(lua_State *lua, size_t bytes);

/* Returns the line of the first key that a table constructor gives twice, or 0. `code` must
 * compile. `key` receives the key, for g_free(). */
int find_repeated_key(const char *code, char **key);
