/* Passes annotations out of the sandbox as text, and applies them to problems. */
#include "harness/input/lua/annotations.h"

#include "harness/base/release.h"
#include "harness/input/lua/sandbox.h"

typedef struct {
    char *file;      /* the file's path, followed by a colon */
    GRegex *pattern; /* NULL for provokes_known_issues() */
    char *since;
} annotation;

/* A requirement is emitted as "VERSION PATTERN". not_required() leaves the version empty. */
static int emit(lua_State *lua, const char *text) {
    sandbox_emit(lua, lua_pushfstring(lua, "%c%s", CALL_MARK, sandbox_where(lua)));
    sandbox_emit(lua, lua_pushfstring(lua, "%c%s", ANNOTATION_MARK, text));
    return 0;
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

void define_annotations(lua_State *lua) {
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
