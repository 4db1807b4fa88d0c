/* Finds a key that is given twice in a table constructor. Lua silently keeps the last value, so the
 * mistake can be seen only in the source text. */
#include "harness/input/lua/sandbox_internal.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *start, *end;
} lua_token;

/* The end of the long bracket, such as [==[ ... ]==], that opens at `c`; or NULL if none does. */
static const char *past_long_bracket(const char *c) {
    size_t level = *c == '[' ? strspn(c + 1, "=") : 0;
    if (*c != '[' || c[level + 1] != '[')
        return NULL;
    for (c += level + 2; (c = strchr(c, ']')); c++)
        if (strspn(c + 1, "=") == level && c[level + 1] == ']')
            return c + level + 2;
    return NULL;
}

static bool is_in_word(char c) { return g_ascii_isalnum(c) || c == '_'; }

/* The next token: a word, a string, "==" or a single character. It is empty at the end of the
 * code. */
static lua_token token_after(lua_token previous) {
    const char *c = previous.end, *end;
    while (*(c += strspn(c, " \t\n\v\f")) == '-' && c[1] == '-')
        c = (end = past_long_bracket(c + 2)) ? end : strchrnul(c, '\n');
    if ((end = past_long_bracket(c)))
        return (lua_token){c, end};
    end = c + (*c != '\0');
    if (*c == '"' || *c == '\'') {
        while (*end != *c)
            end += *end == '\\' ? 2 : 1;
        end++;
    }
    while (is_in_word(*c) && is_in_word(*end))
        end++;
    return (lua_token){c, end + (*c == '=' && *end == '=')};
}

static bool is(lua_token t, const char *text) {
    return *t.start == *text && strlen(text) == (size_t)(t.end - t.start) &&
           g_str_has_prefix(t.start, text);
}

/* The key of the table's entry that begins at `t`, if it is NAME = or ["NAME"] =. */
static char *key_at(lua_token t) {
    lua_token next = token_after(t);
    if (is_in_word(*t.start) && is(next, "="))
        return g_strndup(t.start, (size_t)(t.end - t.start));
    if (is(t, "[") && (*next.start == '"' || *next.start == '\'') && is(token_after(next), "]"))
        return g_strndup(next.start + 1, (size_t)(next.end - next.start) - 2);
    return NULL;
}

static void free_keys(gpointer keys) {
    if (keys)
        g_hash_table_unref(keys);
}

int find_repeated_key(const char *code, char **key) {
    /* A stack with an item for each open bracket or block: a table's keys so far, or NULL if it is
     * no table. */
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(free_keys);
    for (lua_token t = token_after((lua_token){code, code}); *t.start; t = token_after(t)) {
        if (is(t, "{"))
            g_ptr_array_add(open, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
        else if (is(t, "(") || is(t, "function") || is(t, "do") || is(t, "if"))
            g_ptr_array_add(open, NULL);
        else if (is(t, "}") || is(t, ")") || is(t, "end"))
            g_ptr_array_set_size(open, (gint)open->len - 1);
        GHashTable *keys = open->len > 0 ? open->pdata[open->len - 1] : NULL;
        if (!keys || !strchr("{,;", *t.start))
            continue;
        lua_token entry = token_after(t);
        if (!(*key = key_at(entry)))
            continue;
        if (g_hash_table_contains(keys, *key)) {
            int line = 1;
            for (const char *c = code; c < entry.start; c++)
                line += *c == '\n';
            return line;
        }
        g_hash_table_add(keys, g_steal_pointer(key));
    }
    return 0;
}
