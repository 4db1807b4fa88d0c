/* The functions that a Lua file in the sandbox can call, and the loading of files and modules. */
#include "harness/input/lua/sandbox_internal.h"

#include "harness/base/paths.h"
#include "harness/base/text.h"
#include "harness/problem/driver.h"

#include <lualib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 128 << 20 };

/* Keys in the registry. LOADED maps each file's real path to its result, or to false while it is
 * running. */
#define LOADED "qbench.loaded"
#define MAIN_PATH "qbench.main"

/* Lua code that runs before any file. Every machine must get the same problems in the same order,
 * so it fixes the random seed and the order of pairs(). It also makes reading an undefined global
 * an error: a forgotten pair of quotes would otherwise give nil, and silently drop a key. */
static const char prelude[] =
    "local unknown_global = ...\n"
    "local load, next, pairs, type, sort = load, next, pairs, type, table.sort\n"
    "local seed = math.randomseed\n"
    "seed(0)\n"
    "function math.randomseed(x, ...) return seed(x or 0, ...) end\n"
    "function _G.load(text, name, _, ...) return load(text, name, 't', ...) end\n"
    "local function before(a, b)\n"
    "  if type(a) ~= type(b) then return type(a) < type(b) end\n"
    "  if type(a) == 'boolean' then return b and not a end\n"
    "  return (type(a) == 'number' or type(a) == 'string') and a < b\n"
    "end\n"
    "function _G.pairs(t)\n"
    "  if type(t) ~= 'table' or pairs(t) ~= next then return pairs(t) end\n"
    "  local keys, i = {}, 0\n"
    "  for key in next, t do keys[#keys + 1] = key end\n"
    "  sort(keys, before)\n"
    "  return function()\n"
    "    repeat i = i + 1 until keys[i] == nil or t[keys[i]] ~= nil\n"
    "    if keys[i] ~= nil then return keys[i], t[keys[i]] end\n"
    "  end, t, nil\n"
    "end\n"
    "dofile, loadfile, string.dump = nil\n"
    "local declared = { io = 1, os = 1, debug = 1, package = 1, dofile = 1, loadfile = 1 }\n"
    "setmetatable(_G, {\n"
    "  __newindex = function(t, name, value) declared[name] = 1 rawset(t, name, value) end,\n"
    "  __index = function(_, name) if not declared[name] then unknown_global(name) end end })\n";

static int unknown_global(lua_State *lua) {
    const char *name = luaL_tolstring(lua, 1, NULL);
    GError *error = NULL;
    if (is_lacking_driver(name, &error))
        sandbox_refuse(lua, "%s", error->message);
    GPtrArray *names = g_ptr_array_new();
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            g_ptr_array_add(names, (gpointer)lua_tostring(lua, -2));
    fail_unknown(&error, "variable", name, names);
    if (g_str_has_suffix(error->message, "?"))
        sandbox_refuse(lua, "%s If it is text, put it in quotes", error->message);
    sandbox_refuse(lua, "unknown variable '%.80s'; if it is text, put it in quotes", name);
}

static int print_to_stderr(lua_State *lua) {
    for (int i = 1, count = lua_gettop(lua); i <= count; i++, lua_pop(lua, 1))
        fprintf(stderr, "%s%s", i > 1 ? "\t" : "", luaL_tolstring(lua, i, NULL));
    fputc('\n', stderr);
    return 0;
}

/* Lua shortens a long path in its messages. If `message` begins with the shortened form of `path`,
 * this refuses with the whole path instead. */
static void refuse_if_in(lua_State *lua, const char *path, const char *message) {
    size_t length = strlen(path);
    const char *shown = length < LUA_IDSIZE
                            ? lua_pushfstring(lua, "%s:", path)
                            : lua_pushfstring(lua, "...%s:", path + length - (LUA_IDSIZE - 4));
    if (g_str_has_prefix(message, shown))
        sandbox_refuse_at(lua, lua_pushfstring(lua, "%s:%s", path, message + strlen(shown)));
    lua_pop(lua, 1);
}

static int refuse_error(lua_State *lua) {
    const char *message = luaL_tolstring(lua, 1, NULL);
    if (strstr(message, "a nil value (global '"))
        message = lua_pushfstring(lua,
                                  "%s; the file has no io, os, debug, package, dofile or "
                                  "loadfile",
                                  message);
    lua_Debug frame;
    for (int level = 0; level < 4 && lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "S", &frame) && frame.source[0] == '@')
            refuse_if_in(lua, frame.source + 1, message);
    sandbox_refuse(lua, "%s", message);
}

static void load_file(lua_State *lua, const char *path) {
    GError *error = NULL;
    g_autofree char *text = read_text_file(path, MAX_FILE_BYTES, &error);
    if (!text)
        sandbox_refuse_at(lua, error->message);
    if (*text == LUA_SIGNATURE[0])
        sandbox_refuse_at(lua, lua_pushfstring(lua, "%s:1: bytecode is not allowed", path));
    const char *code = *text == '#' ? text + strcspn(text, "\n") : text;
    allow_time_for(lua, strlen(code));
    g_autofree char *name = g_strconcat("@", path, NULL);
    if (luaL_loadbufferx(lua, code, strlen(code), name, "t") == LUA_OK) {
        g_autofree char *key = NULL;
        int line = find_repeated_key(code, &key);
        if (line)
            sandbox_refuse_at(lua,
                              lua_pushfstring(lua, "%s:%d: %s is given twice", path, line, key));
        return;
    }
    const char *message = lua_tostring(lua, -1);
    if (strstr(message, "near '<\\"))
        message = lua_pushfstring(lua,
                                  "%s; outside strings and comments Lua takes only ASCII, so "
                                  "look for a curly quote or a no-break space",
                                  message);
    refuse_if_in(lua, path, message);
    sandbox_refuse_at(lua, lua_pushfstring(lua, "%s:1: %s", path, message));
}

/* Pushes the file's key in LOADED: its real path, so that each file has one key. */
static const char *push_file_key(lua_State *lua, const char *path) {
    char full[PATH_MAX];
    return lua_pushstring(lua, realpath(path, full) ? full : path);
}

void run_file(lua_State *lua, const char *path, const char *module) {
    if (!module) {
        lua_pushstring(lua, path);
        lua_setfield(lua, LUA_REGISTRYINDEX, MAIN_PATH);
    }
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LOADED);
    int loaded = lua_gettop(lua);
    const char *key = push_file_key(lua, path);
    lua_pushboolean(lua, false);
    lua_setfield(lua, loaded, key);
    lua_pushcfunction(lua, refuse_error);
    load_file(lua, path);
    lua_pushstring(lua, module);
    if (lua_pcall(lua, 1, 1, -3) != LUA_OK)
        sandbox_refuse(lua, "%s", luaL_tolstring(lua, -1, NULL));
    if (!lua_toboolean(lua, -1))
        lua_pushboolean(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, loaded, key);
}

/* A Lua error skips C's clean-up, so the string is handed to Lua's garbage collector. */
static const char *push_and_free(lua_State *lua, char *text) {
    const char *copy = lua_pushstring(lua, text);
    g_free(text);
    return copy;
}

/* Looks beside the calling file, beside the main file, and in the shipped inputs/. A file that is
 * still running is skipped, so that a user's file can require the shipped set of the same name. */
static int require(lua_State *lua) {
    const char *module = luaL_checkstring(lua, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, MAIN_PATH);
    const char *main_path = lua_tostring(lua, -1);
    const char *name = lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, module, ".", "/"));
    lua_Debug frame;
    const char *caller = calling_file(lua, &frame) ? frame.source + 1 : main_path;
    const char *folders[] = {push_and_free(lua, g_path_get_dirname(caller)),
                             push_and_free(lua, g_path_get_dirname(main_path)),
                             push_and_free(lua, installed_path("inputs")), NULL};
    bool running = false;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    for (const char **folder = folders; *folder; folder++) {
        const char *path = lua_pushfstring(lua, "%s/%s", *folder, name);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        luaL_getsubtable(lua, LUA_REGISTRYINDEX, LOADED);
        push_file_key(lua, path);
        if (lua_gettable(lua, -2) == LUA_TNIL)
            run_file(lua, g_str_has_prefix(path, "./") ? path + 2 : path, module);
        if (lua_toboolean(lua, -1))
            return 1;
        running = true;
    }
    if (running)
        sandbox_refuse(lua, "module '%s' requires itself", module);
    return luaL_error(lua, "module '%s' not found: no %s in %s or %s", module, name, folders[0],
                      folders[2]);
}

void open_safe_library(lua_State *lua) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++)
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    lua_register(lua, "print", print_to_stderr);
    lua_register(lua, "require", require);
    luaL_loadbuffer(lua, prelude, sizeof prelude - 1, "=qbench");
    lua_pushcfunction(lua, unknown_global);
    lua_call(lua, 1, 0);
    lua_settop(lua, 0);
}
