#include "harness/check/known.h"

#include "harness/check/known_entries.h"
#include "harness/check/known_subject.h"
#include "harness/input/sandbox.h"

/* Lua instructions for one call of an entry's function. */
enum { MOST_STEPS = 50 * 1000 * 1000 };

struct known_issues {
    lua_State *lua;
    GArray *declared;
    known_entry *entries; /* a copy of those that apply, which no later known{} can move */
    int count;
    unsigned expected; /* the symptoms of the entries that fit the problem */
    bool is_strict;
    subject subject;
    bool is_stale;   /* the subject still shows the last problem */
    GString *errors; /* in entries, on this problem */
};

/* It fires at every step from then on, so that no pcall can carry on. */
static void stop_runaway(lua_State *lua, lua_Debug *where) {
    (void)where;
    lua_sethook(lua, stop_runaway, LUA_MASKCOUNT, 1);
    luaL_where(lua, 0);
    lua_pushfstring(lua, "more than %d steps; is there an endless loop?", MOST_STEPS);
    lua_concat(lua, 2);
    lua_error(lua);
}

known_issues *known_load(char **paths, const qb_identity *identity, int threads, GError **error) {
    g_autoptr(known_issues) k = g_new0(known_issues, 1);
    k->lua = sandbox_new();
    k->declared = g_array_new(false, false, sizeof(known_entry));
    k->errors = g_string_new("");
    k->subject.identity = *identity;
    k->subject.threads = threads;
    k->subject.scratch = g_string_new("");
    subject_open(k->lua, &k->subject);
    define_known(k->lua, &k->subject.identity, k->declared);
    for (char **path = paths; path && *path; path++)
        if (**path && !sandbox_do_file(k->lua, *path, error))
            return NULL;
    k->entries = g_new(known_entry, k->declared->len + 1);
    for (guint i = 0; i < k->declared->len; i++)
        if (g_array_index(k->declared, known_entry, i).applies)
            k->entries[k->count++] = g_array_index(k->declared, known_entry, i);
    return g_steal_pointer(&k);
}

void known_free(known_issues *k) {
    if (!k)
        return;
    sandbox_close(k->lua);
    g_array_unref(k->declared);
    g_free(k->entries);
    g_string_free(k->errors, true);
    g_string_free(k->subject.scratch, true);
    g_free(k);
}

void known_excuse_nothing(known_issues *k) { k->is_strict = true; }

static int call_test(lua_State *lua) {
    known_issues *k = lua_touserdata(lua, 1);
    const known_entry *entry = lua_touserdata(lua, 2);
    bool of_element = k->subject.wrong;
    if (k->is_stale)
        subject_change(lua, &k->subject);
    k->is_stale = false;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, of_element ? entry->element : entry->problem);
    if (of_element)
        lua_rawgeti(lua, LUA_REGISTRYINDEX, k->subject.element);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, k->subject.problem);
    lua_call(lua, 1 + of_element, 1);
    return 1;
}

/* The entry's element test, or without `wrong` its problem test. After an error the entry is out
 * for the rest of the problem. */
static bool holds(known_issues *k, known_entry *entry, const mismatch *wrong) {
    lua_State *lua = k->lua;
    k->subject.wrong = wrong;
    lua_sethook(lua, stop_runaway, LUA_MASKCOUNT, MOST_STEPS);
    lua_pushcfunction(lua, call_test);
    lua_pushlightuserdata(lua, k);
    lua_pushlightuserdata(lua, entry);
    bool failed = lua_pcall(lua, 2, 1, 0) != LUA_OK, answer = !failed && lua_toboolean(lua, -1);
    if (failed) {
        g_string_append_printf(k->errors, "error in the known issue %s of %s: %.500s\n", entry->id,
                               entry->place,
                               lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "?");
        entry->matched = false;
    }
    lua_pop(lua, 1);
    k->subject.wrong = NULL;
    return answer;
}

void known_begin(known_issues *k, const plan *pl, const char *impl) {
    /* Nothing else can go wrong before there is a kernel. */
    unsigned possible =
        *impl ? ~0U : 1U << SYMPTOM_ERROR | 1U << SYMPTOM_CRASH | 1U << SYMPTOM_HANG;
    possible &= k->is_strict ? 1U << SYMPTOM_HANG : ~0U;
    unsigned its_driver = driver_bit(pl->problem->driver);
    k->subject.plan = pl;
    g_strlcpy(k->subject.impl.text, impl, sizeof k->subject.impl);
    k->is_stale = true;
    k->expected = 0;
    g_string_truncate(k->errors, 0);
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        entry->hit = false;
        bool fits =
            entry->drivers & its_driver && entry->symptoms & possible && holds(k, entry, NULL);
        entry->matched = fits && !k->is_strict;
        k->expected |= fits ? entry->symptoms : 0;
    }
}

bool known_expects(const known_issues *k, symptom kind) { return k->expected >> kind & 1; }

static bool expects(const known_entry *entry, symptom kind) {
    return entry->matched && entry->symptoms >> kind & 1;
}

static bool excuses(void *context, symptom kind, const mismatch *wrong) {
    known_issues *k = context;
    if (!known_expects(k, kind))
        return false;
    /* Those that test the element go first, so that the most exact explanation is the one named. */
    for (int tested = 1; tested >= 0; tested--)
        for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
            if (expects(entry, kind) && (wrong && entry->element != LUA_REFNIL) == tested &&
                (!tested || holds(k, entry, wrong)))
                return entry->hit = true;
        }
    return false;
}

advocate known_advocate(known_issues *k) { return (advocate){excuses, k}; }

/* An id that does not fit is left out whole. */
static qb_text join_ids(const known_issues *k, bool hits_only) {
    qb_text ids = {""};
    size_t length = 0;
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        if ((entry->hit || (entry->matched && !hits_only)) &&
            length + 1 + strlen(entry->id) < sizeof ids)
            length += (size_t)snprintf(ids.text + length, sizeof ids - length, "%s%s",
                                       length ? "," : "", entry->id);
    }
    return ids;
}

qb_text known_matched(const known_issues *k) { return join_ids(k, false); }
qb_text known_hit(const known_issues *k) { return join_ids(k, true); }

void known_explain(const known_issues *k, GString *out) {
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        if (entry->hit)
            g_string_append_printf(out, "%s: %s\n", entry->id, entry->reason);
    }
    g_string_append(out, k->errors->str);
}

qb_text known_excuse(const known_issues *k, symptom kind) {
    qb_text excuse = {""};
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        if (expects(entry, kind) && !*excuse.text)
            snprintf(excuse.text, sizeof excuse, "%s: %s", entry->id, entry->reason);
    }
    return excuse;
}

int known_list(const known_issues *k, GString *out) {
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        g_string_append(out, entry->id);
        const char *before = " (";
        for (const driver *const *d = drivers; *d; d++)
            if (entry->drivers & driver_bit(*d)) {
                g_string_append_printf(out, "%s%s", before, (*d)->name);
                before = ", ";
            }
        before = "; ";
        for (int kind = 0; kind < SYMPTOM_COUNT; kind++)
            if (entry->symptoms >> kind & 1) {
                g_string_append_printf(out, "%s%s", before, symptom_names[kind]);
                before = ", ";
            }
        g_string_append_printf(out, "; %s)\n    %s\n    %s\n", entry->versions, entry->reason,
                               entry->place);
    }
    return k->count;
}
