/* Parses options by the command's field tables. */
#include "harness/cli/arguments.h"

#include "harness/cli/options.h"

static const field *find_option(const command *c, const char *name, size_t *offset) {
    for (const option_group *group = c->groups; group && group->fields; group++) {
        const field *f = field_find(group->fields, name, "", NULL);
        *offset = group->offset;
        if (f)
            return f;
    }
    return NULL;
}

static GPtrArray *option_names(const command *c) {
    GPtrArray *names = g_ptr_array_new();
    for (const option_group *group = c->groups; group && group->fields; group++)
        for (const field *f = group->fields; f->name; f++)
            g_ptr_array_add(names, (gpointer)f->name);
    return names;
}

/* NULL if the option was not given. */
static const char *given_value(const arguments *a, const char *name) {
    for (guint i = 0; i < a->given->len; i++)
        if (strcmp(g_array_index(a->given, given_option, i).field->name, name) == 0)
            return g_array_index(a->given, given_option, i).value;
    return NULL;
}

static bool set_option(arguments *a, const field *f, size_t offset, const char *value,
                       GError **error) {
    const char *earlier = given_value(a, f->name);
    bool is_repeatable = f->type->is_repeatable;
    if (earlier && !is_repeatable && strcmp(earlier, value) != 0)
        return fail(error, "--%s is given twice, as '%.80s' and as '%.80s'; give it once", f->name,
                    earlier, value);
    bool may_be_empty = (is_repeatable && f->min == 0) || f->type == &free_text_value;
    if (!value[strspn(value, " ")] && !may_be_empty)
        return fail(error,
                    "--%s is empty; is a shell variable unset? For the default, leave it out",
                    f->name);
    g_array_append_val(a->given, ((given_option){f, value}));
    return field_set(f, a->options + offset, value, error) || fail_within(error, "--");
}

/* If the option's value is the next word, it advances `*word` to that. */
static bool take_word(arguments *a, const command *c, char ***word, GError **error) {
    const char *text = **word;
    bool is_option = g_str_has_prefix(text, "--");
    g_autofree char *name = is_option ? g_strndup(text + 2, strcspn(text + 2, "=")) : NULL;
    size_t offset = 0;
    const field *f = is_option ? find_option(c, name, &offset) : NULL;
    if (!f && is_option && !c->takes_problems) {
        g_autoptr(GPtrArray) names = option_names(c);
        return fail_unknown(error, "option", name, names);
    }
    if (!f) {
        g_ptr_array_add(a->words, **word);
        return true;
    }
    const char *equals = strchr(text, '='), *next = (*word)[1];
    if (equals || f->type == &boolean_value)
        return set_option(a, f, offset, equals ? equals + 1 : "true", error);
    if (!next || g_str_has_prefix(next, "--"))
        return fail(error, "--%s needs a value, as in --%s=%s", name, name, f->type->syntax);
    return set_option(a, f, offset, *++*word, error);
}

/* Adds the settings of the --rerun report, except those that the command line has given. */
static bool take_settings_of_report(arguments *a, const command *c, const char *path,
                                    GError **error) {
    g_auto(GStrv) words = restore_settings(path, error);
    if (!words)
        return false;
    bool has_library =
        given_value(a, "onednn") || given_value(a, "backend") || given_value(a, "new");
    bool has_known_issues = given_value(a, "known-issues");
    for (char **word = words; *word; word++) {
        char *value = *word + strlen("--"), *name = strsep(&value, "=");
        size_t offset = 0;
        const field *f = find_option(c, name, &offset);
        bool is_library = strcmp(name, "onednn") == 0 || strcmp(name, "backend") == 0;
        if (!f || f->type == &output_value || (is_library && has_library) ||
            (f->type->is_repeatable ? has_known_issues : given_value(a, name) != NULL))
            continue;
        if (!set_option(a, f, offset, g_intern_string(value), error))
            return fail_within(error, "%s: ", path);
    }
    return true;
}

bool arguments_parse(arguments *a, const command *c, char **argv, GError **error) {
    *a = (arguments){g_malloc0(c->options_size + 1),
                     g_array_new(false, false, sizeof(given_option)), g_ptr_array_new()};
    for (const option_group *group = c->groups; group && group->fields; group++)
        fields_set_defaults(group->fields, a->options + group->offset);
    bool ok = true;
    for (char **word = argv; *word; word++)
        ok &= take_word(a, c, &word, ok ? error : NULL);
    g_ptr_array_add(a->words, NULL);
    const char *report = given_value(a, "rerun");
    return ok && (!report || take_settings_of_report(a, c, report, error));
}

void arguments_clear(arguments *a) {
    g_free(a->options);
    g_array_unref(a->given);
    g_ptr_array_unref(a->words);
}

void suggest_option(const command *c, GError **error) {
    char name[81];
    g_autoptr(GPtrArray) names = option_names(c);
    if (*error && sscanf((*error)->message, "unknown option '%80[^']", name) == 1 &&
        !strstr((*error)->message, "did you mean") && nearest_name(name, names)) {
        g_clear_error(error);
        fail_unknown(error, "option", name, names);
    }
}
