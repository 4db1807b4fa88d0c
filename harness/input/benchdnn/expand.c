/* From the settings and one word of sizes to a problem for each combination. */
#include "harness/input/benchdnn/options.h"

#include "harness/input/benchdnn/syntax.h"

/* --match applies to the line that benchdnn would print: its driver flag, the options, the sizes,
 * and the name. */
static bool matches(const settings *s, const problem *p, const char *text, const char *name) {
    const driver *d = p->driver;
    g_autoptr(GString) line = g_string_new("");
    g_string_printf(line, "--%s%s", d->alias ? d->alias : d->name, strchr(text, ' '));
    if (d->syntax->print_sizes && !s->is_canonical)
        d->syntax->print_sizes(
            p, g_string_truncate(line, (gsize)(strrchr(line->str, ' ') + 1 - line->str)));
    g_string_append_printf(line, "%s%s", *name ? "_n" : "", name);
    return regexec(s->match, line->str, 0, NULL, 0) == 0;
}

static char *without_quotes(const char *name) {
    size_t length = strlen(name);
    bool quoted = length > 1 && name[0] == '"' && name[length - 1] == '"';
    return g_strndup(name + quoted, length - (quoted ? 2 : 0));
}

static bool add_combinations(settings *s, const char *sizes, const char *written_name,
                             problem_list *list, GError **error) {
    const driver *d = settings_driver(s);
    s->cases += combinations_count(s->options);
    if (s->cases > MAX_PROBLEMS)
        return fail(error, "the options make %.0f problems; the limit is %d", s->cases,
                    MAX_PROBLEMS);
    problem sized = s->options->defaults;
    g_autofree char *name = s->name ? g_strdup(s->name) : without_quotes(written_name);
    if (!field_set(d->fields, &sized, sizes, error) || !check_name(name, error))
        return false;
    g_autoptr(GString) text = g_string_new("");
    do {
        problem p;
        problem_copy(&p, &sized);
        combinations_apply(s->options, &p);
        if (d->syntax->adjust && !d->syntax->adjust(s, &p))
            continue;
        if (!problem_finish(&p, error))
            return false;
        problem_print_over(&p, &s->options->defaults, g_string_truncate(text, 0));
        /* A file may rely on --match to drop the sizes that its options do not fit. */
        if ((!s->match || matches(s, &p, text->str, written_name)) &&
            (!problem_validate(&p, error) || !list_add(list, text->str, name, 0, error)))
            return false;
    } while (combinations_next(s->options));
    return true;
}

/* Sets each option that is unset and has a default of its own in 2.x. Returns their names. */
static GPtrArray *set_2x_defaults(settings *s) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const char *const *word = settings_driver(s)->syntax->defaults_2x;
    for (; word && *word && settings_spelling(s) == SPELLING_2X; word++) {
        g_autofree char *name = g_strndup(*word + 2, strcspn(*word + 2, "="));
        if (!combinations_has(s->options, name) && settings_set(s, *word, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return names;
}

bool settings_expand(settings *s, const char *sizes, problem_list *list, GError **error) {
    if (strstr(sizes, "_verbose,"))
        return fail(error, "this is a verbose log; give it to qbench import, with no options");
    if (!s->options)
        return fail(error, "'%.80s' " NEEDS_DRIVER, sizes);
    g_autofree char *word =
        respell_sizes(settings_driver(s), sizes, *combinations_given(s->options, "grouped"));
    size_t length = strcspn(word, "nN");
    const char *name = word[length] ? word + length + 1 : "";
    g_autofree char *dims = g_strndup(word, length - (length > 0 && word[length - 1] == '_'));
    if (!strpbrk(dims, G_CSET_DIGITS))
        return fail(error, "'%.80s' is neither an option nor sizes of the form %s", sizes,
                    settings_driver(s)->fields->type->syntax);

    g_autoptr(GPtrArray) defaulted = set_2x_defaults(s);
    bool ok = add_combinations(s, dims, name, list, error);
    for (guint i = 0; i < defaulted->len; i++)
        combinations_unset(s->options, defaulted->pdata[i]);
    return ok || fail_within(error, "%.80s: ", sizes);
}
