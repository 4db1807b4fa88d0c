/* Runs a Lua file in a child process, collects its output, and explains how the child ended. */
#include "harness/input/lua/sandbox.h"

#include "harness/input/lua/sandbox_internal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static G_NORETURN void run_child(lua_State *lua, const char *path, child_state *shared, int out) {
    sandbox *box = sandbox_of(lua);
    box->child_state = shared;
    box->out = fdopen(out, "w");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPROF, SIG_DFL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MAX_SECONDS}, NULL);
    lua_sethook(lua, sandbox_note_line, LUA_MASKLINE, 0);
    run_file(lua, path, NULL);
    box->child_state->finished = box->out && fclose(box->out) == 0;
    _exit(0);
}

static bool explain_end(const child_state *last, int status, GError **error) {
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

static GString *watch_child(lua_State *lua, const char *path, child_state *shared, GError **error) {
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

static GString *run_in_child(lua_State *lua, const char *path, GError **error) {
    child_state *shared =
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
    lua_State *lua = lua_newstate(sandbox_allocate, g_new0(sandbox, 1));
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
    GString *emitted = run_in_child(lua, path, error);
    sandbox_close(lua);
    return emitted;
}

static int run_named_file(lua_State *lua) {
    run_file(lua, lua_tostring(lua, 1), NULL);
    return 0;
}

bool sandbox_do_file(lua_State *lua, const char *path, bool is_shipped, GError **error) {
    g_autoptr(GString) emitted = is_shipped ? NULL : run_in_child(lua, path, error);
    if (!emitted && !is_shipped)
        return false;
    lua_pushcfunction(lua, run_named_file);
    lua_pushstring(lua, path);
    if (lua_pcall(lua, 1, 0, 0) == LUA_OK)
        return true;
    error_set(error, "%s", lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return false;
}
