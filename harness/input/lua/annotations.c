/* Passes annotations out of the sandbox as text, and applies them to problems. */
#include "harness/input/lua/annotations.h"

#include "harness/base/release.h"
#include "harness/input/lua/sandbox.h"

typedef struct {
    char *file;      /* the file's path, followed by a colon */
    GRegex *pattern; /* NULL for provokes_known_issues() */
    char *since;
} annotation;

static int emit_marked(lua_State *lua, char mark, const char *text) {
    sandbox_emit(lua, lua_pushfstring(lua, "%c%s", CALL_MARK, sandbox_where(lua)));
    sandbox_emit(lua, lua_pushfstring(lua, "%c%s", mark, text));
    return 0;
}

/* A requirement is emitted as "VERSION PATTERN". not_required() leaves the version empty. */
static int emit(lua_State *lua, const char *text) {
    return emit_marked(lua, ANNOTATION_MARK, text);
}

static int provokes_known_issues(lua_State *lua) { return emit(lua, ""); }

static int required_since(lua_State *lua) {
    const char *version = lua_type(lua, 1) == LUA_TSTRING ? lua_tostring(lua, 1) : "";
    if (release_of(version) < 0 || version[strspn(version, G_CSET_DIGITS ".")])
        sandbox_refuse(lua, "required_since takes a version in quotes, such as \"2.3\"");
    return emit(lua, lua_pushfstring(lua, "%s %s", version, luaL_optstring(lua, 2, "")));
}

static int not_required(lua_State *lua) {
    return emit(lua, lua_pushfstring(lua, " %s", luaL_checkstring(lua, 1)));
}

static int logged(lua_State *lua) {
    if (lua_gettop(lua) != 1 || !lua_istable(lua, 1))
        sandbox_refuse(lua, "logged takes one table of keys");
    g_autoptr(GString) lines = g_string_new("");
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
        const char *value = lua_tostring(lua, -1);
        if (!key || !value || !check_name(key, NULL) || !check_name(value, NULL))
            sandbox_refuse(lua, "logged takes keys, each with a number or a short line of text");
        g_string_append_printf(lines, "%s=%s\n", key, value);
    }
    return emit_marked(lua, LOG_MARK, lines->str);
}

void define_annotations(lua_State *lua) {
    lua_register(lua, "logged", logged);
    lua_register(lua, "provokes_known_issues", provokes_known_issues);
    lua_register(lua, "required_since", required_since);
    lua_register(lua, "not_required", not_required);
}

static void annotation_clear(gpointer data) {
    annotation *c = data;
    g_free(c->file);
    g_free(c->since);
    g_clear_pointer(&c->pattern, g_regex_unref);
}

GArray *annotations_new(void) {
    GArray *annotations = g_array_new(false, false, sizeof(annotation));
    g_array_set_clear_func(annotations, annotation_clear);
    return annotations;
}

bool annotations_add(GArray *annotations, const char *where, const char *text, GError **error) {
    const char *space = strchr(++text, ' ');
    annotation c = {0};
    if (space && !(c.pattern = g_regex_new(space + 1, 0, 0, error)))
        return false;
    c.since = g_strndup(text, strcspn(text, " "));
    c.file = g_strndup(where, (size_t)(strrchr(where, ':') + 1 - where));
    g_array_append_val(annotations, c);
    return true;
}

void annotations_apply(const GArray *annotations, const char *where, problem_list *list) {
    const char *text = list_at(list, list->entries->len - 1)->text, *since = "";
    bool provokes = false;
    for (guint i = 0; i < annotations->len; i++) {
        const annotation *c = &g_array_index(annotations, annotation, i);
        if (!g_str_has_prefix(where, c->file))
            continue;
        provokes |= !c->pattern;
        if (c->pattern && g_regex_match(c->pattern, text, 0, NULL))
            since = c->since;
    }
    list_mark_last(list, provokes, since);
}
