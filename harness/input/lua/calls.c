/* Turns the table of a call such as DRIVER { dims = "8x8" } into text, one key=value a line. */
#include "harness/input/lua/sandbox.h"

#include "harness/input/lua/text_template.h"
#include "harness/problem/driver.h"
#include "harness/problem/list.h"

#include <math.h>
#include <string.h>

#define EACH "each"

enum { MAX_DEPTH = 16, MAX_CALL_MIB = 200, PIECE_BYTES = 200 };

/* One call on its way from Lua tables into a pattern. Each add_*() takes the top of the stack. */
typedef struct {
    lua_State *lua;
    const driver *driver;
    text_template *end;
    size_t bytes; /* of the pattern, which the limit on Lua's memory does not cover */
    int depth;
} call;

/* Where a value stands in the call. */
typedef struct {
    const char *key; /* NULL for a table of keys */
    const value_type *type;
    char within; /* the joiner of the list around it */
} slot;

/* The keys that describe a listed problem, and are no fields of its driver. */
static const field entry_fields[] = {{"name", &text_value},
                                     {"calls", &float_value},
                                     {"logged-ms", &float_value},
                                     {"logged-impl", &text_value},
                                     {0}};

/* The entries of a scale or a post-op, such as { "relu", 0.5 }. */
static const value_type attribute_entry = {.joiner = ':'};

static void add(call *c, slot s);

static void add_text(call *c, const char *text) {
    c->bytes += strlen(text);
    if (c->bytes > (size_t)MAX_CALL_MIB << 20)
        sandbox_refuse(c->lua, "the call's tables are past the limit of %d MiB", MAX_CALL_MIB);
    g_string_append(c->end->text, text);
}

/* Counts the entries 1..n of the table on top, and puts its string keys in `names` if given. */
static lua_Integer count_entries(lua_State *lua, const char *what, GPtrArray *names) {
    if (luaL_getmetafield(lua, -1, "__index") != LUA_TNIL)
        sandbox_refuse(lua, "%s: keys inherited through __index are not read", what);
    lua_Integer count = 0, last = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_isinteger(lua, -2) && lua_tointeger(lua, -2) > 0) {
            count++;
            last = MAX(last, lua_tointeger(lua, -2));
        } else if (names && lua_type(lua, -2) == LUA_TSTRING) {
            g_ptr_array_add(names, (gpointer)lua_tostring(lua, -2));
        } else {
            sandbox_refuse(lua, "%s: takes a list here, not a table with the key '%.80s'", what,
                           luaL_tolstring(lua, -2, NULL));
        }
    }
    if (count != last)
        sandbox_refuse(lua, "%s: an entry of the list is nil", what);
    return count;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_each(call *c, slot s) {
    lua_getiuservalue(c->lua, -1, 1);
    lua_Integer count = (lua_Integer)lua_rawlen(c->lua, -1);
    text_template *piece = c->end;
    for (lua_Integer i = 1; i <= count; i++) {
        if (count > 1)
            c->end = text_template_add_choice(piece);
        c->bytes += PIECE_BYTES;
        lua_rawgeti(c->lua, -1, i);
        add(c, s);
    }
    if (count > 1)
        c->end = piece->rest;
    lua_pop(c->lua, 1);
}

static const field *find_key(call *c, const char *name) {
    const field *const tables[] = {c->driver->fields, entry_fields};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        const field *f = field_find(tables[i], name, "key", NULL);
        if (f)
            return f;
    }
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const field *f = tables[i]; f->name; f++)
            g_ptr_array_add(names, g_strdelimit(g_strdup(f->name), "-", '_'));
    GError *error = NULL;
    fail_unknown(&error, "key", name, names);
    sandbox_refuse(c->lua, "%s", error->message);
}

static void add_keys(call *c) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    lua_Integer groups = count_entries(c->lua, c->driver->name, names);
    for (lua_Integer i = 1; i <= groups; i++) {
        lua_rawgeti(c->lua, -1, i);
        add(c, (slot){0});
    }
    g_ptr_array_sort(names, by_text);
    for (guint i = 0; i < names->len; i++) {
        const field *f = find_key(c, names->pdata[i]);
        add_text(c, "\n");
        add_text(c, f->name);
        add_text(c, "=");
        lua_getfield(c->lua, -1, names->pdata[i]);
        add(c, (slot){f->name, f->type});
    }
}

/* { mb = 2, ic = 16 } is "mb2ic16", and { src = "per_oc" } is "src:per_oc". */
static void add_named_entries(call *c, slot s, GPtrArray *names) {
    bool is_attribute = s.type == &scales_value || s.type == &zero_points_value;
    if (!is_attribute && s.type != c->driver->fields->type)
        sandbox_refuse(c->lua, "%s: takes no table with keys", s.key);
    g_ptr_array_sort(names, by_text);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)])
            sandbox_refuse(c->lua, "%s: unknown key '%.80s'", s.key, name);
        add_text(c, is_attribute && i > 0 ? "+" : "");
        add_text(c, name);
        add_text(c, is_attribute ? ":" : "");
        lua_getfield(c->lua, -1, name);
        add(c, (slot){s.key, is_attribute ? &attribute_entry : &integer_value});
    }
}

static void add_table(call *c, slot s) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    lua_Integer count = count_entries(c->lua, s.key, names);
    if (names->len > 0 && count > 0)
        sandbox_refuse(c->lua, "%s: the table has both a list and keys", s.key);
    if (names->len > 0) {
        add_named_entries(c, s, names);
        return;
    }
    if (!s.type || !s.type->joiner)
        sandbox_refuse(c->lua, "%s: takes no list here; for several problems, write each { ... }",
                       s.key);
    char joiner = s.type->joiner;
    /* The sizes of several tensors may each be a list, as in { { 2, 3 }, { 3, 4 } }. */
    bool has_shapes = s.type == c->driver->fields->type && joiner == ':';
    const value_type *item = joiner == '+' ? &attribute_entry
                             : has_shapes  ? &shape_value
                                           : s.type->item;
    for (lua_Integer i = 1; i <= count; i++) {
        add_text(c, i > 1 ? (char[]){joiner, '\0'} : "");
        lua_rawgeti(c->lua, -1, i);
        add(c, (slot){s.key, item, joiner});
    }
}

static void add_string(call *c, slot s) {
    size_t length;
    const char *text = lua_tolstring(c->lua, -1, &length);
    if (strcspn(text, "\n") != length)
        sandbox_refuse(c->lua, "%s: holds a line break or another control character", s.key);
    /* { "8x8", "4x4" } would pass as one shape of four dims. */
    if (s.within && s.within != '+' && strchr(text, s.within))
        sandbox_refuse(c->lua,
                       "%s: '%.80s' is not one entry of a list; for several problems, "
                       "write each { ... }",
                       s.key, text);
    add_text(c, text);
}

/* 2^10 and 64 / 2 are floats in Lua, but whole numbers to the user. */
static void add_float(call *c, double x) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    snprintf(text, sizeof text, x == floor(x) && fabs(x) < 1e30 ? "%.0f" : "%.15g", x);
    add_text(c, strtod(text, NULL) == x ? text : g_ascii_dtostr(text, sizeof text, x));
}

static void add(call *c, slot s) {
    lua_State *lua = c->lua;
    const char *what = s.key ? s.key : c->driver->name;
    if (++c->depth > MAX_DEPTH)
        sandbox_refuse(lua, "%s: tables are nested more than %d deep", what, MAX_DEPTH);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int type = lua_type(lua, -1);
    if (type == LUA_TUSERDATA)
        add_each(c, s);
    else if (!s.key && type == LUA_TTABLE)
        add_keys(c);
    else if (!s.key)
        sandbox_refuse(lua, "%s: a %s has no key; write %s { key = value, ... }", what,
                       lua_typename(lua, type), what);
    else if (type == LUA_TTABLE)
        add_table(c, s);
    else if (type == LUA_TSTRING || lua_isinteger(lua, -1))
        add_string(c, s);
    else if (type == LUA_TNUMBER)
        add_float(c, lua_tonumber(lua, -1));
    else if (type == LUA_TBOOLEAN && s.type != &text_value)
        add_text(c, lua_toboolean(lua, -1) ? "true" : "false");
    else
        sandbox_refuse(lua, "%s: cannot be a %s", what, lua_typename(lua, type));
    lua_pop(lua, 1);
    c->depth--;
}

/* Its upvalues are the driver and the file's count of problems. */
static int add_problems(lua_State *lua) {
    g_autoptr(text_template) whole = text_template_new();
    call c = {lua, lua_touserdata(lua, lua_upvalueindex(1)), whole};
    if (lua_gettop(lua) != 1)
        sandbox_refuse(lua, "%s takes one table of keys", c.driver->name);
    add_text(&c, c.driver->name);
    add(&c, (slot){0});

    double *total = lua_touserdata(lua, lua_upvalueindex(2));
    *total += text_template_count(whole);
    if (*total > MAX_PROBLEMS)
        sandbox_refuse(lua, "%.15g problems is more than the limit of %d", *total, MAX_PROBLEMS);
    g_autoptr(GString) text = g_string_append_c(g_string_new(""), CALL_MARK);
    sandbox_emit(lua, g_string_append(text, sandbox_where(lua))->str);
    do {
        text_template_print(whole, g_string_truncate(text, 0));
        sandbox_emit(lua, text->str);
    } while (text_template_advance(whole));
    return 0;
}

/* each { ... } returns a userdata that holds a copy of the list. */
static int each(lua_State *lua) {
    if (lua_gettop(lua) != 1 || !lua_istable(lua, 1))
        sandbox_refuse(lua, "each takes one list, such as each { 1, 2 }, but was given %s",
                       lua_gettop(lua) > 1 ? "several values" : luaL_typename(lua, 1));
    lua_Integer count = count_entries(lua, EACH, NULL);
    if (count == 0)
        sandbox_refuse(lua, "each: the list is empty, so the call would add no problem");
    lua_newuserdatauv(lua, 0, 1);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, 1, i);
        lua_rawseti(lua, -2, i);
    }
    lua_setiuservalue(lua, -2, 1);
    return 1;
}

int define_problem_calls(lua_State *lua) {
    lua_register(lua, EACH, each);
    *(double *)lua_newuserdatauv(lua, sizeof(double), 0) = 0;
    for (const driver *const *d = drivers; *d; d++)
        for (const char *const *name = (const char *[]){(*d)->name, (*d)->alias, NULL}; *name;
             name++) {
            g_autofree char *global = g_strdelimit(g_strdup(*name), "-", '_');
            lua_pushlightuserdata(lua, (void *)*d);
            lua_pushvalue(lua, -2);
            lua_pushcclosure(lua, add_problems, 2);
            lua_setglobal(lua, global);
        }
    return 0;
}
