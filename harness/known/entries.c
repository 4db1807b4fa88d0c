/* Validates the table of each known{} call, and converts it to a known_entry. */
#include "harness/known/entries.h"

#include "harness/base/release.h"
#include "harness/input/lua/sandbox.h"

#include <string.h>

enum { ENTRY = 1, MAX_ID_LENGTH = 48, MAX_ENTRIES = 1000 };

const char *const symptom_names[SYMPTOM_COUNT] = {"value", "padding", "stray", "error",
                                                  "crash", "hang",    "state", "leak"};

static const char *const keys[] = {"id",      "backend", "versions", "driver", "reason", "symptom",
                                   "problem", "element", "variant",  "crash",  "extra"};

uint64_t driver_bit(const driver *d) {
    g_assert(driver_index(d) < 64);
    return UINT64_C(1) << driver_index(d);
}

static void refuse_if(lua_State *lua, GError *error) {
    if (!error)
        return;
    const char *cause = lua_pushstring(lua, error->message);
    g_error_free(error);
    sandbox_refuse(lua, "%s", cause);
}

/* Replaces the entry's table by a private copy whose keys are spelled as in `keys`. The registry
 * holds the copy, which keeps its strings alive. */
static void copy_entry(lua_State *lua) {
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, ENTRY);) {
        if (lua_type(lua, -2) != LUA_TSTRING)
            sandbox_refuse(lua, "every value of an entry needs a key");
        GError *error = NULL;
        int key = FIND_ROW(keys, lua_tostring(lua, -2), "key", &error);
        refuse_if(lua, error);
        if (lua_getfield(lua, -3, keys[key]) != LUA_TNIL)
            sandbox_refuse(lua, "%s is given twice", keys[key]);
        lua_pop(lua, 1);
        lua_setfield(lua, -3, keys[key]);
    }
    lua_copy(lua, -1, ENTRY);
    luaL_ref(lua, LUA_REGISTRYINDEX);
}

/* `default_text` is NULL for a key that is required. */
static const char *text_of(lua_State *lua, const char *key, const char *default_text) {
    int type = lua_getfield(lua, ENTRY, key);
    if (type == LUA_TNIL && !default_text)
        sandbox_refuse(lua, "%s is missing", key);
    if (type != LUA_TNIL && type != LUA_TSTRING)
        sandbox_refuse(lua, "%s must be a string, not a %s", key, lua_typename(lua, type));
    const char *text = type == LUA_TNIL ? default_text : lua_tostring(lua, -1);
    lua_pop(lua, 1);
    if (text && !text[strspn(text, " \t\n")])
        sandbox_refuse(lua, "%s is empty", key);
    return text;
}

static int function_of(lua_State *lua, const char *key, bool is_required) {
    int type = lua_getfield(lua, ENTRY, key);
    if (type == LUA_TNIL && is_required)
        sandbox_refuse(lua, "%s is missing", key);
    if (type != LUA_TNIL && type != LUA_TFUNCTION)
        sandbox_refuse(lua, "%s must be a function, not a %s", key, lua_typename(lua, type));
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static const char *versions_of(lua_State *lua, const char *key, bool is_required) {
    bool is_absent = lua_getfield(lua, ENTRY, key) == LUA_TNIL;
    lua_pop(lua, 1);
    if (is_absent && !is_required)
        return NULL;
    const char *versions = text_of(lua, key, NULL);
    GError *error = NULL;
    GArray *ranges = parse_release_ranges(versions, &error);
    refuse_if(lua, error);
    g_array_unref(ranges);
    return versions;
}

/* Returns the bit that one word of a list stands for. */
typedef uint64_t word_reader(const char *word, GError **error);

static uint64_t read_driver(const char *word, GError **error) {
    const driver *d = driver_find(word, error);
    return d ? driver_bit(d) : 0;
}

static uint64_t read_symptom(const char *word, GError **error) {
    int index = FIND_ROW(symptom_names, word, "symptom", error);
    return index < 0 ? 0 : 1U << index;
}

static uint64_t set_of(lua_State *lua, const char *list, word_reader *read) {
    GError *error = NULL;
    GStrv words = split(list, ",");
    uint64_t set = 0;
    for (char **word = words; *word && !error; word++)
        set |= read(*word, &error);
    g_strfreev(words);
    refuse_if(lua, error);
    return set;
}

static void check_id(lua_State *lua, const char *id, const GArray *entries) {
    size_t length = strspn(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.");
    if (id[length] || length > MAX_ID_LENGTH)
        sandbox_refuse(lua, "an id has at most %d letters, digits and _-.", MAX_ID_LENGTH);
    for (guint i = 0; i < entries->len; i++) {
        const known_entry *other = &g_array_index(entries, known_entry, i);
        if (same_word(id, other->id))
            sandbox_refuse(lua, "the id '%s' is already used at %s", id, other->place);
    }
}

static const char *note_place(lua_State *lua) {
    const char *place = sandbox_where(lua);
    lua_setfield(lua, ENTRY, "place");
    return place;
}

static int known(lua_State *lua) {
    const qb_identity *identity = lua_touserdata(lua, lua_upvalueindex(1));
    GArray *entries = lua_touserdata(lua, lua_upvalueindex(2));
    if (!lua_istable(lua, ENTRY))
        sandbox_refuse(lua, "known takes a table");
    if (entries->len == MAX_ENTRIES)
        sandbox_refuse(lua, "more than %d entries", MAX_ENTRIES);
    copy_entry(lua);
    known_entry entry = {.id = text_of(lua, "id", NULL)};
    check_id(lua, entry.id, entries);
    entry.place = note_place(lua);
    entry.reason = text_of(lua, "reason", NULL);
    entry.extra = versions_of(lua, "extra", false);
    entry.versions = versions_of(lua, "versions", !entry.extra);
    entry.is_for_backend = same_word(text_of(lua, "backend", "onednn"), identity->name.text);
    entry.drivers = set_of(lua, text_of(lua, "driver", NULL), read_driver);
    entry.symptoms = set_of(lua, text_of(lua, "symptom", "value"), read_symptom);
    entry.problem = function_of(lua, "problem", true);
    entry.element = function_of(lua, "element", false);
    if (entry.element != LUA_REFNIL && !(entry.symptoms >> SYMPTOM_VALUE & 1))
        sandbox_refuse(lua, "element goes with the symptom 'value'");
    entry.variant = function_of(lua, "variant", false);
    if (entry.variant != LUA_REFNIL &&
        (entry.element != LUA_REFNIL || !(entry.symptoms >> SYMPTOM_VALUE & 1)))
        sandbox_refuse(lua, "variant goes with the symptom 'value', in place of element");
    entry.crash = function_of(lua, "crash", false);
    if (entry.crash != LUA_REFNIL && !(entry.symptoms >> SYMPTOM_CRASH & 1))
        sandbox_refuse(lua, "crash goes with the symptom 'crash'");
    g_array_append_val(entries, entry);
    return 0;
}

void define_known(lua_State *lua, const qb_identity *identity, GArray *entries) {
    lua_pushlightuserdata(lua, (void *)identity);
    lua_pushlightuserdata(lua, entries);
    lua_pushcclosure(lua, known, 2);
    lua_setglobal(lua, "known");
}
