/* Keeps a running Lua file within its limits on memory, time and output, and stops it with an error
 * that names the file and line. */
#include "harness/input/lua/sandbox_internal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* When a child runs out of memory it exits at once. If Lua saw the failure, the file could catch
 * it, and go on with problems missing. */
void *sandbox_allocate(void *context, void *block, size_t old_size, size_t size) {
    sandbox *box = context;
    size_t memory = box->memory + size - (block ? old_size : 0);
    void *resized = NULL;
    if (size == 0)
        free(block);
    else if (memory <= (size_t)MAX_MEMORY_MIB << 20)
        resized = realloc(block, size);
    if (resized || size == 0) {
        box->memory = memory;
    } else if (box->child_state) {
        box->child_state->out_of_memory = true;
        _exit(1);
    }
    return resized;
}

void sandbox_note_line(lua_State *lua, lua_Debug *frame) {
    sandbox *box = sandbox_of(lua);
    lua_getinfo(lua, "S", frame);
    if (frame->source[0] != '@')
        return;
    if (frame->source != box->source)
        g_strlcpy(box->child_state->file, frame->source + 1, sizeof box->child_state->file);
    box->source = frame->source;
    box->child_state->line = frame->currentline;
}

bool calling_file(lua_State *lua, lua_Debug *frame) {
    for (int level = 0; lua_getstack(lua, level, frame); level++)
        if (lua_getinfo(lua, "Sl", frame) && frame->source[0] == '@')
            return true;
    return false;
}

const char *sandbox_where(lua_State *lua) {
    lua_Debug frame;
    if (calling_file(lua, &frame))
        return lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
    const child_state *last = sandbox_of(lua)->child_state;
    return last ? lua_pushfstring(lua, "%s:%d", last->file, MAX(last->line, 1))
                : lua_pushstring(lua, "?");
}

void sandbox_refuse_at(lua_State *lua, const char *message) {
    child_state *shared = sandbox_of(lua)->child_state;
    if (shared)
        g_strlcpy(shared->refusal, message, sizeof shared->refusal);
    else
        luaL_error(lua, "%s", message);
    _exit(1);
}

void sandbox_refuse(lua_State *lua, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char cause[PATH_MAX];
    g_vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    lua_checkstack(lua, 2);
    sandbox_refuse_at(lua, lua_pushfstring(lua, "%s: %s", sandbox_where(lua), cause));
}

void allow_time_for(lua_State *lua, size_t bytes) {
    sandbox *box = sandbox_of(lua);
    box->uncredited_bytes += bytes;
    if (!box->child_state || box->uncredited_bytes < BYTES_PER_SECOND)
        return;
    struct itimerval timer;
    getitimer(ITIMER_PROF, &timer);
    timer.it_value.tv_sec += (time_t)(box->uncredited_bytes / BYTES_PER_SECOND);
    box->uncredited_bytes %= BYTES_PER_SECOND;
    setitimer(ITIMER_PROF, &timer, NULL);
}

void sandbox_emit(lua_State *lua, const char *text) {
    sandbox *box = sandbox_of(lua);
    size_t size = strlen(text) + 1;
    box->output += size;
    if (box->output > (size_t)MAX_OUTPUT_MIB << 20)
        sandbox_refuse(lua, "yields more than the limit of %d MiB of text", MAX_OUTPUT_MIB);
    allow_time_for(lua, size);
    fwrite(text, 1, size, box->out);
}
