/* Setting and clearing the members of the settings. */
#include "harness/input/benchdnn/settings.h"

#include "harness/input/benchdnn/syntax.h"

void settings_reset(settings *s) {
    g_clear_pointer(&s->options, combinations_free);
    keep_text(&s->name, "");
    keep_text(&s->scales, "");
    keep_text(&s->output_scales, "");
    keep_text(&s->default_scales, "");
    settings_set_match(s, "", NULL);
}

void settings_clear(settings *s) {
    settings_reset(s);
    for (size_t i = 0; i < GLOBAL_OPTIONS; i++)
        keep_text(&s->global[i], "");
}

const field *settings_field(const settings *s, const char *name) {
    return field_find(settings_driver(s)->fields, name, "", NULL);
}

void keep_text(char **kept, const char *text) {
    g_free(*kept);
    *kept = *text ? g_strdup(text) : NULL;
}

bool settings_set_match(settings *s, const char *pattern, GError **error) {
    if (s->match)
        regfree(s->match);
    g_free(s->match);
    s->match = *pattern ? g_new(regex_t, 1) : NULL;
    int code = s->match ? regcomp(s->match, pattern, REG_NOSUB) : 0;
    if (code == 0)
        return true;
    qb_text cause;
    regerror(code, s->match, cause.text, sizeof cause.text);
    g_clear_pointer(&s->match, g_free);
    return fail(error, "%s", cause.text);
}

static char *respell(const settings *s, const char *option, const char *text) {
    if (strcmp(option, "attr-post-ops") == 0)
        return respell_post_ops(text, settings_spelling(s));
    if (strcmp(option, "attr-zero-points") == 0)
        return respell_quantizers(text);
    if (strcmp(option, "cfg") == 0)
        return respell_configuration(text);
    return respell_value(settings_driver(s), option, text);
}

bool settings_set_field(settings *s, const char *option, const field *f, const char *value,
                        GError **error) {
    /* --cfg and the option of its field replace each other. */
    combinations_unset(s->options, f->name);
    if (g_strcmp0(f->name, settings_driver(s)->syntax->cfg_field) == 0)
        combinations_unset(s->options, "cfg");
    g_auto(GStrv) alternatives = split(value, ",");
    for (char **given = alternatives; *given; given++) {
        if (!**given && *f->default_text && !g_str_has_prefix(option, "attr-"))
            return fail(error, "an alternative is empty; is there a space after a comma?");
        g_autofree char *text = respell(s, option, *given);
        if (!combinations_add(s->options, option, f, *given, text, error))
            return false;
    }
    return true;
}
