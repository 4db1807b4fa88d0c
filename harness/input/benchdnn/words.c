/* Takes the words in order, and works out which version of benchdnn a file is written for. */
#include "harness/input/benchdnn/words.h"

#include "harness/input/benchdnn/options.h"
#include "harness/input/benchdnn/syntax.h"
#include "harness/input/benchdnn/tokens.h"
#include "harness/input/lua/lua.h"

typedef struct {
    settings settings;
    problem_list *list;
    token_list *files;
    const driver *driver;
    spelling stated;    /* by --benchdnn */
    const char *unused; /* an option of the command line that no problem has come after */
    bool has_source;
} reader;

static bool is_sizes(const char *word) { return word[0] != '-' || option_value(word, "dims"); }

/* The name in --driver=NAME, in benchdnn's --NAME, or in a bare NAME, with which a canonical text
 * begins. NULL for any other word. */
static const char *driver_word(const char *word) {
    const char *name = option_value(word, "driver");
    if (name)
        return name;
    name = g_str_has_prefix(word, "--") ? word + 2 : word;
    return driver_find(name, NULL) || is_lacking_driver(name, NULL) ? name : NULL;
}

static bool take_word(reader *r, const char *word, GError **error) {
    const char *value = driver_word(word);
    if (value) {
        r->settings.is_canonical = value == word;
        r->driver = driver_find(value, error);
        return r->driver && settings_start(&r->settings, r->driver, error);
    }
    if ((value = option_value(word, "benchdnn"))) {
        static const char *const versions[] = {"auto", "2", "3"};
        int index = FIND_ROW(versions, value, "benchdnn version", error);
        r->settings.spelling = r->stated = (spelling)MAX(index, 0);
        return index >= 0;
    }
    if (!is_sizes(word))
        return settings_set(&r->settings, word, error);
    g_auto(GStrv) several =
        (value = option_value(word, "dims")) && *value ? split(value, ",") : NULL;
    for (char **sizes = several; sizes && *sizes; sizes++)
        if (!settings_expand(&r->settings, *sizes, r->list, error))
            return false;
    return several || settings_expand(&r->settings, value ? value : word, r->list, error);
}

static spelling version_by(const version_sign *signs, const char *word) {
    for (const version_sign *sign = signs; sign && sign->option; sign++)
        if (option_value(word, sign->option) && strcasestr(word, sign->holding))
            return sign->version;
    return SPELLING_UNKNOWN;
}

/* The first 3.x still had some words of 2.x, so the later version wins. `d` may be NULL. */
static spelling version_of_file(const token *tokens, guint count, const driver *d) {
    static const version_sign common[] = {
        {"cfg", "", SPELLING_2X},         {"attr-oscale", "", SPELLING_2X},
        {"def-scales", "", SPELLING_2X},  {"attr-zero-points", "*", SPELLING_2X},
        {"attr-scales", "", SPELLING_3X}, {0}};
    spelling found = SPELLING_UNKNOWN;
    for (const token *t = tokens; t < tokens + count; t++) {
        const char *named = driver_word(t->text);
        d = named ? driver_find(named, NULL) : d;
        spelling shown = version_by(common, t->text);
        if (d && shown == SPELLING_UNKNOWN)
            shown = version_by(d->syntax->signs, t->text);
        found = MAX(found, shown);
    }
    return found;
}

static bool take_batch_file(reader *r, const char *path, GError **error) {
    if (!tokens_read(r->files, path, error))
        return false;
    const token *first = (const token *)r->files->tokens->data;
    guint count = r->files->tokens->len;
    r->settings.is_canonical = false;
    r->settings.spelling = r->stated ? r->stated : version_of_file(first, count, r->driver);
    for (guint i = 0; i < count; i++)
        if (!take_word(r, first[i].text, error))
            return fail_within(error, "%s:%d: ", first[i].file, first[i].line);
    return true;
}

static bool take_argument(reader *r, const char *word, GError **error) {
    const char *name = option_value(word, "batch");
    bool gives_problems = name || (is_sizes(word) && !driver_word(word));
    r->has_source |= gives_problems;
    if (name && !*name)
        return fail(error, "--batch= names no file");
    g_autofree char *path = name ? find_batch_file(r->files, name, NULL) : NULL;
    if (name && is_lua_file(name))
        return read_lua(path, r->driver, r->list, error);
    if (gives_problems)
        r->unused = NULL;
    else if (!r->unused && !driver_word(word) && !is_run_option(word) &&
             !option_value(word, "benchdnn"))
        r->unused = word;
    if (name)
        return take_batch_file(r, path, error);
    bool may_be_sizes = g_ascii_isdigit(*word) || *word == '-';
    if (gives_problems && !may_be_sizes &&
        (is_lua_file(word) || g_file_test(word, G_FILE_TEST_IS_REGULAR)))
        return fail(error, "to run a file, give --batch=%s", word);
    if (!take_word(r, word, error))
        return false;
    r->settings.is_canonical |= option_value(word, "driver") && r->stated == SPELLING_UNKNOWN;
    return true;
}

static int times_given(char **words, const char *word) {
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    int count = 0;
    for (char **other = words; *other; other++)
        count += option_value(*other, name) != NULL;
    return count;
}

/* With one --driver or a canonical text, an option that is given once holds wherever it stands.
 * Otherwise the order is benchdnn's: left to right. So the words are taken in four rounds, and this
 * gives a word's round. */
static int round_of(char **words, const char *word, bool in_any_order) {
    if (option_value(word, "benchdnn"))
        return 0;
    if (!in_any_order || option_value(word, "batch"))
        return 3;
    if (driver_word(word))
        return 1;
    return !is_sizes(word) && word[1] == '-' && times_given(words, word) == 1 ? 2 : 3;
}

static bool is_in_any_order(char **words) {
    int driver_words = 0;
    for (char **word = words; *word; word++) {
        const char *name = driver_word(*word);
        if (name == *word + 2 || same_word(*word, "--reset"))
            return false;
        driver_words += name != NULL;
    }
    return driver_words == 1;
}

static bool take_arguments(reader *r, char **words, GError **error) {
    bool in_any_order = is_in_any_order(words);
    for (int round = 0; round <= 3; round++)
        for (char **word = words; *word; word++)
            if (round_of(words, *word, in_any_order) == round && !take_argument(r, *word, error))
                return false;
    if (!r->has_source)
        return fail(error,
                    "no problem is given; name a file, as in --batch=inputs/ci.lua, or a "
                    "driver and sizes, as in --driver=%s 8x64",
                    drivers[0]->name);
    return !r->unused || fail(error,
                              "%.80s would change nothing: an option holds for the sizes and "
                              "benchdnn files after it, and for no Lua file",
                              r->unused);
}

static bool is_truth_value(const char *name) {
    for (const driver *const *d = drivers; *d; d++) {
        const field *f = field_find((*d)->fields, name, "", NULL);
        if (f)
            return f->type == &boolean_value;
    }
    return false;
}

GStrv join_option_values(char **words) {
    g_autoptr(GStrvBuilder) joined = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        const char *name = *word, *value = NULL;
        bool is_bare = g_str_has_prefix(name, "--") && !strchr(name, '=') && !driver_word(name) &&
                       !same_word(name, "--reset");
        if (is_bare && is_truth_value(name + 2))
            value = "true";
        else if (is_bare && word[1] && !g_str_has_prefix(word[1], "--"))
            value = *++word;
        g_autofree char *whole = g_strjoin("=", name, value, NULL);
        g_strv_builder_add(joined, whole);
    }
    return g_strv_builder_end(joined);
}

bool read_words(char **words, problem_list *list, GError **error) {
    g_autoptr(token_list) files = tokens_new();
    reader r = {.list = list, .files = files};
    g_auto(GStrv) arguments = join_option_values(words);
    bool ok = take_arguments(&r, arguments, error);
    settings_clear(&r.settings);
    return ok;
}
