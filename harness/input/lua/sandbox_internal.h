/* What a file in the sandbox can call, and how files are loaded there. */
#pragma once

#include "harness/input/lua/sandbox.h"

#include <limits.h>
#include <stdio.h>

/* The kernel enforces the time limit, because Lua's hooks do not run in finalizers or in C. */
enum { MAX_SECONDS = 3, BYTES_PER_SECOND = 4 << 20, MAX_MEMORY_MIB = 256, MAX_OUTPUT_MIB = 250 };

/* Shared with the parent, which reads it however the child ended. */
typedef struct {
    char file[PATH_MAX];
    int line; /* the last that was begun, or 0 */
    char refusal[2 * PATH_MAX];
    bool out_of_memory, finished;
} child_state;

typedef struct {
    child_state *child_state; /* NULL outside a child */
    const char *source;       /* Lua's name for progress->file */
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

void open_safe_library(lua_State *lua);

/* Pushes what the file returns. Any error ends the run. `module` is NULL for the main file. */
void run_file(lua_State *lua, const char *path, const char *module);

/* The innermost frame that belongs to a file, with its source and current line. */
bool calling_file(lua_State *lua, lua_Debug *frame);

/* As sandbox_refuse(), for a message that already names its place. */
G_NORETURN void sandbox_refuse_at(lua_State *lua, const char *message);

/* Moves the time limit on for text that is read or emitted, so that long honest files load. */
void allow_time_for(lua_State *lua, size_t bytes);

/* The line of the first such key in code that compiles, or 0. `key` gets it, for g_free(). */
int find_repeated_key(const char *code, char **key);
