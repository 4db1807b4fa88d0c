/* Selects the entries for a library's version, and runs their Lua tests on problems and on wrong
 * elements. */
#include "harness/known/known.h"

#include "harness/base/release.h"
#include "harness/input/lua/sandbox.h"
#include "harness/known/entries.h"
#include "harness/known/subject.h"

/* The most Lua instructions that one call of an entry's test may take. */
enum { MAX_STEPS = 50 * 1000 * 1000 };

struct known_issues {
    lua_State *lua;
    GArray *declared;
    /* Those that apply. They are copies, since a later call of known{} could move `declared`. */
    known_entry *entries;
    int count;
    GPtrArray *matching; /* the entries that match the problem */
    uint64_t expected;   /* their symptoms */
    bool is_strict;
    subject subject;
    bool is_stale;   /* the Lua view of the problem has not been updated since known_begin() */
    GString *errors; /* Lua errors in the entries' tests, for the current problem */
};

/* The hook for a test that runs too long. It re-arms itself for every instruction, so that a pcall
 * in the test cannot catch the error and carry on. */
static void stop_runaway(lua_State *lua, lua_Debug *where) {
    (void)where;
    lua_sethook(lua, stop_runaway, LUA_MASKCOUNT, 1);
    luaL_where(lua, 0);
    lua_pushfstring(lua, "more than %d steps; is there an endless loop?", MAX_STEPS);
    lua_concat(lua, 2);
    lua_error(lua);
}

static known_entry *declared_at(const known_issues *k, guint i) {
    return &g_array_index(k->declared, known_entry, i);
}

static bool names_release(const char *list, int64_t release) {
    g_autoptr(GArray) ends = list ? parse_release_ranges(list, NULL) : NULL;
    for (guint i = 0; ends && i < ends->len; i += 2)
        if (g_array_index(ends, int64_t, i) <= release &&
            release <= g_array_index(ends, int64_t, i + 1))
            return true;
    return false;
}

/* The known releases are those that shipped entries name as the ends of their version ranges. Among
 * those with the same major version, this returns the newest that is not after `version`, or else
 * the oldest. */
static int64_t nearest_release(const known_issues *k, int64_t version) {
    int64_t before = -1, after = INT64_MAX;
    for (guint i = 0; i < k->declared->len; i++) {
        const known_entry *entry = declared_at(k, i);
        if (entry->is_own || !entry->versions || !entry->is_for_backend)
            continue;
        g_autoptr(GArray) ends = parse_release_ranges(entry->versions, NULL);
        for (guint j = 0; j < ends->len; j++) {
            int64_t end = g_array_index(ends, int64_t, j);
            if (release_major(end) == release_major(version) && end <= version)
                before = MAX(before, end);
            else if (release_major(end) == release_major(version))
                after = MIN(after, end);
        }
    }
    return before >= 0 ? before : after < INT64_MAX ? after : version;
}

/* The user's own entries go first, since what they explain is always excused. */
static void keep_those_that_apply(known_issues *k) {
    int64_t version = release_of(k->subject.identity.version.text);
    int64_t release = nearest_release(k, version);
    k->subject.release = k->subject.identity.version;
    if (release != version) {
        print_release(k->subject.scratch, release);
        g_strlcpy(k->subject.release.text, k->subject.scratch->str, sizeof(qb_text));
    }
    k->entries = g_new(known_entry, k->declared->len + 1);
    for (int own = 1; own >= 0; own--)
        for (guint i = 0; i < k->declared->len; i++) {
            const known_entry *entry = declared_at(k, i);
            if (entry->is_own == own && entry->is_for_backend &&
                (names_release(entry->versions, own ? version : release) ||
                 names_release(entry->extra, version)))
                k->entries[k->count++] = *entry;
        }
}

known_issues *known_load(char **paths, const qb_identity *identity, int threads, GError **error) {
    g_autoptr(known_issues) k = g_new0(known_issues, 1);
    k->lua = sandbox_new();
    k->declared = g_array_new(false, false, sizeof(known_entry));
    k->matching = g_ptr_array_new();
    k->errors = g_string_new("");
    k->subject.identity = *identity;
    k->subject.threads = threads;
    k->subject.scratch = g_string_new("");
    subject_open(k->lua, &k->subject);
    define_known(k->lua, &k->subject.identity, k->declared);
    for (char **path = paths; *path; path++) {
        guint first = k->declared->len;
        if (**path && !sandbox_do_file(k->lua, *path, path == paths, error))
            return NULL;
        for (guint i = first; i < k->declared->len; i++)
            declared_at(k, i)->is_own = path > paths;
    }
    keep_those_that_apply(k);
    return g_steal_pointer(&k);
}

qb_text known_judged_as(const known_issues *k) {
    bool is_named = strcmp(k->subject.release.text, k->subject.identity.version.text) == 0;
    return is_named ? (qb_text){""} : k->subject.release;
}

GPtrArray *known_ids(const known_issues *k) {
    GPtrArray *ids = g_ptr_array_new();
    for (guint i = 0; i < k->declared->len; i++)
        g_ptr_array_add(ids, (gpointer)declared_at(k, i)->id);
    return ids;
}

void known_free(known_issues *k) {
    if (!k)
        return;
    sandbox_close(k->lua);
    g_array_unref(k->declared);
    g_free(k->entries);
    g_ptr_array_unref(k->matching);
    g_clear_pointer(&k->subject.variant, variant_free);
    g_string_free(k->errors, true);
    g_string_free(k->subject.scratch, true);
    g_free(k);
}

void known_set_strict(known_issues *k) { k->is_strict = true; }

/* One of an entry's tests. Before `p`, it is given the element or the cause, if there is one. */
typedef struct {
    int function;
    const mismatch *wrong;
    const char *cause;
    int for_variant; /* if not 0, the function gives a variant, which so many elements must fit */
} test_call;

static int call_test(lua_State *lua) {
    known_issues *k = lua_touserdata(lua, 1);
    const test_call *call = lua_touserdata(lua, 2);
    if (k->is_stale)
        subject_change(lua, &k->subject);
    k->is_stale = false;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->function);
    if (call->for_variant) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, k->subject.problem);
        lua_call(lua, 1, 1);
        lua_pushboolean(lua, fit_variant(lua, &k->subject, call->wrong, call->for_variant));
        return 1;
    }
    if (call->wrong)
        lua_rawgeti(lua, LUA_REGISTRYINDEX, k->subject.element);
    else if (call->cause)
        lua_pushstring(lua, call->cause);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, k->subject.problem);
    lua_call(lua, call->wrong || call->cause ? 2 : 1, 1);
    return 1;
}

/* After a Lua error, the entry no longer matches this problem. */
static bool test_entry(known_issues *k, known_entry *entry, test_call call) {
    lua_State *lua = k->lua;
    k->subject.wrong = call.wrong;
    lua_sethook(lua, stop_runaway, LUA_MASKCOUNT, MAX_STEPS);
    lua_pushcfunction(lua, call_test);
    lua_pushlightuserdata(lua, k);
    lua_pushlightuserdata(lua, &call);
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
    /* Before there is a kernel, only an error, a crash or a hang can happen. */
    unsigned possible =
        *impl ? ~0U : 1U << SYMPTOM_ERROR | 1U << SYMPTOM_CRASH | 1U << SYMPTOM_HANG;
    possible &= k->is_strict ? 1U << SYMPTOM_HANG : ~0U;
    uint64_t its_driver = driver_bit(pl->problem->driver);
    k->subject.plan = pl;
    g_strlcpy(k->subject.impl.text, impl, sizeof k->subject.impl);
    k->is_stale = true;
    g_clear_pointer(&k->subject.variant, variant_free);
    k->expected = 0;
    g_ptr_array_set_size(k->matching, 0);
    g_string_truncate(k->errors, 0);
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        entry->hit = entry->hit_ordinary = false;
        bool fits = entry->drivers & its_driver && entry->symptoms & possible &&
                    test_entry(k, entry, (test_call){entry->problem});
        entry->matched = fits && !k->is_strict;
        if (entry->matched)
            g_ptr_array_add(k->matching, entry);
        k->expected |= fits ? entry->symptoms : 0;
    }
}

bool known_expects(const known_issues *k, symptom kind) { return k->expected >> kind & 1; }

static bool expects(const known_entry *entry, symptom kind) {
    return entry->matched && entry->symptoms >> kind & 1;
}

/* The order in which entries are asked: the user's own, then those that test the element, then the
 * rest. So the most exact explanation is the one reported. */
enum { OWN_ENTRY, TESTS_THE_ELEMENT, OTHER_ENTRY, RANKS };

static known_entry *find_explanation(known_issues *k, symptom kind, const mismatch *wrong) {
    for (int rank = 0; rank < RANKS && known_expects(k, kind); rank++)
        for (guint i = 0; i < k->matching->len; i++) {
            known_entry *entry = k->matching->pdata[i];
            bool has_variant = entry->variant != LUA_REFNIL;
            bool is_tested = wrong && (entry->element != LUA_REFNIL || has_variant);
            test_call call = {has_variant ? entry->variant : entry->element, wrong,
                              .for_variant = has_variant};
            int its_rank = entry->is_own ? OWN_ENTRY : is_tested ? TESTS_THE_ELEMENT : OTHER_ENTRY;
            if (expects(entry, kind) && its_rank == rank &&
                (!is_tested || test_entry(k, entry, call)))
                return entry;
        }
    return NULL;
}

static explanation count_hit(known_entry *entry, bool is_extreme) {
    bool is_ordinary = !entry->is_own && !is_extreme;
    entry->hit = true;
    entry->hit_ordinary |= is_ordinary;
    return is_ordinary ? EXPLAINED_ORDINARY : EXPLAINED_AWAY;
}

static explanation excuses(void *context, symptom kind, const mismatch *wrong) {
    known_issues *k = context;
    known_entry *entry = find_explanation(k, kind, wrong);
    return entry ? count_hit(entry, wrong && has_extreme_input(k->subject.plan, wrong))
                 : EXPLAINED_NOT;
}

static bool excuses_all(void *context, const mismatch *wrong, int count, explanation *each) {
    known_issues *k = context;
    for (guint n = 0; n < k->matching->len; n++) {
        known_entry *entry = k->matching->pdata[n];
        if (expects(entry, SYMPTOM_VALUE) && entry->variant != LUA_REFNIL &&
            test_entry(k, entry, (test_call){entry->variant, wrong, .for_variant = count})) {
            bool is_extreme[CHUNK];
            mark_extreme_inputs(k->subject.plan, wrong->output, span_of(wrong, count), is_extreme);
            for (int i = 0; i < count; i++)
                each[i] = count_hit(entry, is_extreme[wrong[i].index - wrong->index]);
            return true;
        }
        /* The user's own entries come first, and must get their turn at each element. */
        if (entry->is_own)
            return false;
    }
    return false;
}

known_issue_filter known_filter(known_issues *k) {
    return (known_issue_filter){excuses, k, excuses_all};
}

/* Joins the ids of the entries whose bool member at offset `flag` is set. An id for which there is
 * no room is left out whole. */
static qb_text join_ids(const known_issues *k, size_t flag) {
    qb_text ids = {""};
    size_t length = 0;
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        if (G_STRUCT_MEMBER(bool, entry, flag) && length + 1 + strlen(entry->id) < sizeof ids)
            length += (size_t)snprintf(ids.text + length, sizeof ids - length, "%s%s",
                                       length ? "," : "", entry->id);
    }
    return ids;
}

qb_text known_matched(const known_issues *k) { return join_ids(k, offsetof(known_entry, matched)); }
qb_text known_hit(const known_issues *k) { return join_ids(k, offsetof(known_entry, hit)); }
qb_text known_hit_ordinary(const known_issues *k) {
    return join_ids(k, offsetof(known_entry, hit_ordinary));
}

void known_explain(const known_issues *k, GString *out) {
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++) {
        if (entry->hit)
            g_string_append_printf(out, "%s: %s\n", entry->id, entry->reason);
    }
    g_string_append(out, k->errors->str);
}

static qb_text excuse_by(const known_entry *entry, bool *is_own) {
    qb_text excuse;
    snprintf(excuse.text, sizeof excuse, "%s: %s", entry->id, entry->reason);
    *is_own = entry->is_own;
    return excuse;
}

qb_text known_crash_excuse(known_issues *k, crash_cause cause, bool *is_own) {
    static const char *const names[CAUSE_COUNT] = {"overrun",  "bad-address", "null", "protection",
                                                   "division", "instruction", "other"};
    for (known_entry *entry = k->entries; k->expected && entry < k->entries + k->count; entry++)
        if (expects(entry, SYMPTOM_CRASH) &&
            (entry->crash == LUA_REFNIL ||
             test_entry(k, entry, (test_call){entry->crash, .cause = names[cause]})))
            return excuse_by(entry, is_own);
    return (qb_text){""};
}

qb_text known_hang_excuse(const known_issues *k, bool *is_own) {
    for (known_entry *entry = k->entries; entry < k->entries + k->count; entry++)
        if (expects(entry, SYMPTOM_HANG))
            return excuse_by(entry, is_own);
    return (qb_text){""};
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
        g_autofree char *versions = entry->versions
                                        ? g_strjoin(", ", entry->versions, entry->extra, NULL)
                                        : g_strdup(entry->extra);
        g_string_append_printf(out, "; %s)\n    %s\n    %s\n", versions, entry->reason,
                               entry->place);
    }
    return k->count;
}
