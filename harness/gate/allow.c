/* Parses --allow, whose words name what may not fail the gate. */
#include "harness/gate/gate.h"

#include "harness/base/paths.h"
#include "harness/known/known.h"

static bool check_word(const char *word, GError **error) {
    static const char *const words[] = {"known", "still-wrong", "unsupported", "inconclusive",
                                        "slow-creation"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(word, words[i]) == 0)
            return true;
    g_autofree char *shipped = installed_path("inputs/known-issues.lua");
    g_autoptr(known_issues) k = known_load((char *[]){shipped, NULL}, &(qb_identity){0}, 1, error);
    if (!k)
        return false;
    g_autoptr(GPtrArray) names = known_ids(k);
    for (guint i = 0; i < names->len; i++)
        if (g_ascii_strcasecmp(word, names->pdata[i]) == 0)
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_ptr_array_add(names, (gpointer)words[i]);
    if (nearest_name(word, names))
        return fail_unknown(error, "word", word, names);
    return fail(error,
                "unknown word '%.80s'; give known, still-wrong, unsupported, inconclusive, "
                "slow-creation, or an id that `qbench known` lists",
                word);
}

static bool allow_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    const char **allowed = value;
    g_autoptr(GString) all = g_string_new(*allowed);
    g_auto(GStrv) words = split(text, ",");
    for (char **word = words; *word; word++) {
        if (!check_word(*word, error))
            return false;
        add_word(all, *word);
    }
    *allowed = g_intern_string(all->str);
    return true;
}

static const value_type allow_value = {"WORD,...", sizeof(char *), allow_parse,
                                       .is_repeatable = true};

const field allow_fields[] = {{"allow", &allow_value, 0, "",
                               "let the gate hold despite these: known, a known issue's id, "
                               "still-wrong, unsupported, inconclusive, slow-creation"},
                              {0}};
