#include "harness/input/lua/sandbox.h"

#include "harness/input/lua/sandbox_library.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* The kernel enforces the time limit, because Lua's hooks do not run in finalizers or in C. */
enum { MAX_SECONDS = 3, BYTES_PER_SECOND = 4 << 20, MAX_MEMORY_MIB = 256, MAX_OUTPUT_MIB = 250 };

/* Shared with the parent, which reads it however the child ended. */
typedef struct {
    char file[PATH_MAX];
    int line; /* the last that was begun, or 0 */
    char refusal[2 * PATH_MAX];
    bool out_of_memory, finished;
} progress;

typedef struct {
    progress *progress; /* NULL outside a child */
    const char *source; /* Lua's name for progress->file */
    FILE *out;
    size_t memory, output, unpaid_bytes;
} sandbox;

static sandbox *sandbox_of(lua_State *lua) {
    void *box;
    lua_getallocf(lua, &box);
    return box;
}

/* In a child Lua sees no failure, since the file could catch it and go on with problems missing. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    sandbox *box = context;
    size_t memory = box->memory + size - (block ? old_size : 0);
    void *resized = NULL;
    if (size == 0)
        free(block);
    else if (memory <= (size_t)MAX_MEMORY_MIB << 20)
        resized = realloc(block, size);
    if (resized || size == 0) {
        box->memory = memory;
    } else if (box->progress) {
        box->progress->out_of_memory = true;
        _exit(1);
    }
    return resized;
}

static void note_line(lua_State *lua, lua_Debug *frame) {
    sandbox *box = sandbox_of(lua);
    lua_getinfo(lua, "S", frame);
    if (frame->source[0] != '@')
        return;
    if (frame->source != box->source)
        g_strlcpy(box->progress->file, frame->source + 1, sizeof box->progress->file);
    box->source = frame->source;
    box->progress->line = frame->currentline;
}

const char *sandbox_where(lua_State *lua) {
    lua_Debug frame;
    if (calling_file(lua, &frame))
        return lua_pushfstring(lua, "%s:%d", frame.source + 1, frame.currentline);
    const progress *last = sandbox_of(lua)->progress;
    return last ? lua_pushfstring(lua, "%s:%d", last->file, MAX(last->line, 1))
                : lua_pushstring(lua, "?");
}

void sandbox_refuse_at(lua_State *lua, const char *message) {
    progress *shared = sandbox_of(lua)->progress;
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
    box->unpaid_bytes += bytes;
    if (!box->progress || box->unpaid_bytes < BYTES_PER_SECOND)
        return;
    struct itimerval timer;
    getitimer(ITIMER_PROF, &timer);
    timer.it_value.tv_sec += (time_t)(box->unpaid_bytes / BYTES_PER_SECOND);
    box->unpaid_bytes %= BYTES_PER_SECOND;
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

static G_NORETURN void run_child(lua_State *lua, const char *path, progress *shared, int out) {
    sandbox *box = sandbox_of(lua);
    box->progress = shared;
    box->out = fdopen(out, "w");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPROF, SIG_DFL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MAX_SECONDS}, NULL);
    lua_sethook(lua, note_line, LUA_MASKLINE, 0);
    run_file(lua, path, NULL);
    box->progress->finished = box->out && fclose(box->out) == 0;
    _exit(0);
}

static bool explain_end(const progress *last, int status, GError **error) {
    if (last->finished)
        return true;
    if (*last->refusal) {
        g_autofree char *whole_characters = g_utf8_make_valid(last->refusal, -1);
        return fail(error, "%s", whole_characters);
    }
    if (last->out_of_memory)
        error_set(error, "out of memory; the limit for a Lua file is %d MiB", MAX_MEMORY_MIB);
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        error_set(error, "still running at the limit of %d s of CPU time; is a loop endless?",
                  MAX_SECONDS);
    else
        error_set(error, "Lua stopped: %s",
                  WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it could not go on");
    return fail_within(error, "%s:%d: ", last->file, MAX(last->line, 1));
}

static GString *read_to_end(int from) {
    GString *text = g_string_new("");
    char block[1 << 16];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(from, block, sizeof block))) > 0;)
        g_string_append_len(text, block, got);
    return text;
}

static GString *watch_child(lua_State *lua, const char *path, progress *shared, GError **error) {
    int ends[2] = {-1, -1};
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        run_child(lua, path, shared, ends[1]);
    if (child < 0)
        error_set(error, "%s: cannot start Lua: %s", path, g_strerror(errno));
    close(ends[1]);
    g_autoptr(GString) emitted = read_to_end(ends[0]);
    close(ends[0]);
    if (child < 0)
        return NULL;
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return explain_end(shared, status, error) ? g_steal_pointer(&emitted) : NULL;
}

static GString *run_apart(lua_State *lua, const char *path, GError **error) {
    progress *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        error_set(error, "%s: cannot start Lua: %s", path, g_strerror(errno));
        return NULL;
    }
    g_strlcpy(shared->file, path, sizeof shared->file);
    GString *emitted = watch_child(lua, path, shared, error);
    munmap(shared, sizeof *shared);
    return emitted;
}

lua_State *sandbox_new(void) {
    lua_State *lua = lua_newstate(allocate, g_new0(sandbox, 1));
    open_safe_library(lua);
    return lua;
}

void sandbox_close(lua_State *lua) {
    sandbox *box = sandbox_of(lua);
    lua_close(lua);
    g_free(box);
}

GString *sandbox_run(const char *path, lua_CFunction prepare, GError **error) {
    lua_State *lua = sandbox_new();
    prepare(lua);
    GString *emitted = run_apart(lua, path, error);
    sandbox_close(lua);
    return emitted;
}

static int run_named_file(lua_State *lua) {
    run_file(lua, lua_tostring(lua, 1), NULL);
    return 0;
}

bool sandbox_do_file(lua_State *lua, const char *path, GError **error) {
    g_autoptr(GString) rehearsal = run_apart(lua, path, error);
    if (!rehearsal)
        return false;
    lua_pushcfunction(lua, run_named_file);
    lua_pushstring(lua, path);
    if (lua_pcall(lua, 1, 0, 0) == LUA_OK)
        return true;
    error_set(error, "%s", lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return false;
}
