/* --rerun: reads from a report which problems failed, and the settings that they failed with. */
#include "harness/cli/options.h"

#include "harness/stored/results.h"

static const read_options any_report = {.accept_incomplete = true};

/* A problem is added only once, though a report may have a row for each ISA, thread count and
 * implementation. */
static bool add_once(problem_list *list, const char *given, const result *r, GError **error) {
    problem p;
    g_autoptr(GString) text = g_string_new("");
    if (!problem_parse(&p, given, error) || !problem_validate(&p, error))
        return false;
    problem_print(&p, text);
    if (g_hash_table_contains(list->repeats, text->str))
        return true;
    bool is_the_failure = given == r->problem;
    if (!list_add(list, text->str, is_the_failure ? r->name : "",
                  is_the_failure && r->calls > 0 ? r->calls : 0, error))
        return false;
    list_mark_last(list, r->provokes, is_the_failure ? r->required_since : "");
    return true;
}

static bool add_failure(void *context, const result *r, GError **error) {
    if (r->effect != EFFECT_FAILS)
        return true;
    g_auto(GStrv) parts = g_strsplit(r->repro, " --driver=", -1);
    for (guint i = 1; i + 1 < g_strv_length(parts); i++)
        if (!add_once(context, parts[i], r, error))
            return false;
    return add_once(context, r->problem, r, error);
}

bool read_failures(const char *path, problem_list *list, GError **error) {
    return report_read(path, any_report, add_failure, list, error);
}

/* `settings` maps each option's name to a GString. An option that takes a list collects all values,
 * and any other keeps its first. */
static void note(GHashTable *settings, const char *name, const char *value) {
    GString *kept = g_hash_table_lookup(settings, name);
    if (!kept)
        g_hash_table_insert(settings, g_strdup(name), g_string_new(value));
    else if (g_strv_contains((const char *[]){"isa", "threads", "known-issues", NULL}, name))
        add_word(kept, value);
}

static void note_word(GHashTable *settings, char *word) {
    char *value = word, *name = strsep(&value, "=");
    if (g_str_has_prefix(name, "--") && strcmp(name, "--mode") != 0)
        note(settings, name + strlen("--"), value ? value : "true");
    else if (value && g_regex_match_simple("^(ONEDNN|DNNL|OMP)_\\w+$", name, 0, 0))
        g_setenv(name, value, false);
}

static bool note_failure(void *context, const result *r, GError **error) {
    (void)error;
    GHashTable *settings = context;
    if (r->effect != EFFECT_FAILS)
        return true;
    /* Under --impl=all each repro names a single implementation, so the option is taken from the
     * `options` column. */
    if (strstr(r->options, "--impl=all"))
        note(settings, "impl", "all");
    /* A repro omits the default library and ISA. Those defaults may have changed since, so they are
     * taken from the row's columns. */
    bool is_onednn = strcmp(r->backend, "onednn") == 0 && !strstr(r->repro, " --backend=");
    if (is_onednn && (*r->library_path || !strstr(r->repro, " --onednn=")))
        note(settings, "onednn", *r->library_path ? r->library_path : r->library);
    if (is_onednn && (g_str_has_prefix(r->isa, "avx") || g_str_has_prefix(r->isa, "sse")))
        note(settings, "isa", r->isa);
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(r->repro, NULL, &words, NULL);
    for (char **word = words; word && *word && !g_str_has_prefix(*word, "--driver="); word++)
        note_word(settings, *word);
    return true;
}

static void free_string(gpointer text) { g_string_free(text, true); }

GStrv restore_settings(const char *path, GError **error) {
    g_autoptr(GHashTable) settings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
    if (!report_read(path, any_report, note_failure, settings, error))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(settings), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const GString *value = g_hash_table_lookup(settings, name->data);
        g_auto(GStrv) values = strcmp(name->data, "known-issues") == 0
                                   ? split(value->str, ",")
                                   : g_strsplit(value->str, "\n", 1);
        for (char **each = values; *each; each++) {
            g_autofree char *word = g_strconcat("--", name->data, "=", *each, NULL);
            g_strv_builder_add(words, word);
        }
    }
    return g_strv_builder_end(words);
}
