/* Options that qbench cannot honour, implementation filters, scales, --cfg, --match and --name. */
#include "harness/input/benchdnn/options.h"

#include "harness/input/benchdnn/syntax.h"

/* Any valid value but the harmless ones makes a problem unsupported. `harmless` and `valid` are
 * regular expressions. */
static const struct {
    const char *name, *harmless, *valid;
} unhonoured_options[] = {{"engine", "^(cpu(:0)?)?$", "^gpu(:[0-9]+)?$"},
                          {"cpu-isa-hints", "^(none|no_hints)?$", "^prefer_ymm$"},
                          {"cross-engine", "^(none)?$", "^(cpu2gpu|gpu2cpu)$"},
                          {"attr-dropout", "^[0.]*(:|$)", "^[0-9.]"},
                          {"attr-rounding-mode", "^(dst:environment)?$", ":"},
                          {"attr-precomputed-reductions", "^$", ":"},
                          {"encoding", "^(undef|:)*$", "csr|coo|packed"},
                          {"grouped", "^$", ":"},
                          {"attr", "^$", "="},
                          {"ctx-init", "^(auto)?$", ""},
                          {"ctx-exe", "^(auto)?$", ""}};

static const char *const filter_options[] = {"impl", "skip-impl", "global-impl",
                                             "global-skip-impl"};

#define ZERO_SCALE "(?:common|per_\\w+):\\K0(?:\\.0*)?"

/* Up to 3.4, benchdnn takes a scale of 0 in some drivers to mean each value of --def-scales. This
 * adds the alternative to `out` once for each way to replace its zeros. Later versions never give a
 * 0. */
static void expand_zeros(const settings *s, const GRegex *zero, const char *done, const char *rest,
                         GPtrArray *out) {
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (!settings_driver(s)->syntax->expands_zero_scales || out->len > MAX_ALTERNATIVES ||
        !g_regex_match(zero, rest, 0, &match)) {
        g_ptr_array_add(out, g_strconcat(done, rest, NULL));
        return;
    }
    g_match_info_fetch_pos(match, 0, &start, &end);
    g_auto(GStrv) defaults =
        split(s->default_scales ? s->default_scales : "0.125,0.25,0.5,1,2,4,8", ",");
    for (char **value = defaults; *value; value++) {
        g_autofree char *longer = g_strdup_printf("%s%.*s%s", done, start, rest, *value);
        expand_zeros(s, zero, longer, rest + end, out);
    }
}

/* `option` is attr-scales, or 2.x's attr-oscale. `value` is NULL if it is not set. */
static bool set_scales(settings *s, const char *option, const char *value, GError **error) {
    bool is_2x = strcmp(option, "attr-oscale") == 0;
    /* In qbench's own words 0 is 0, unless benchdnn's star follows it. */
    g_autoptr(GRegex) zero =
        g_regex_new(s->is_canonical && !is_2x ? ZERO_SCALE "\\*" : ZERO_SCALE "(?:\\*|(?=\\+|$))",
                    G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) given = split(value ? value : "", ",");
    g_autoptr(GPtrArray) alternatives = g_ptr_array_new_with_free_func(g_free);
    for (char **scales = given; *scales; scales++)
        expand_zeros(s, zero, "", *scales, alternatives);
    combinations_unset(s->options, option);
    for (guint i = 0; i < alternatives->len; i++) {
        const char *scales = alternatives->pdata[i];
        g_autofree char *text =
            is_2x ? respell_output_scale(scales, output_scale_tensor(settings_driver(s)))
                  : respell_quantizers(scales);
        if (!combinations_add(s->options, option, settings_field(s, "attr-scales"), scales, text,
                              error))
            return false;
    }
    return true;
}

static bool set_unhonoured(settings *s, int row, const char *value, GError **error) {
    const char *option = unhonoured_options[row].name;
    combinations_unset(s->options, option);
    g_auto(GStrv) alternatives = split(value, ",");
    for (char **given = alternatives; *given; given++) {
        char word[WORD_SIZE] = "";
        if (!g_regex_match_simple(unhonoured_options[row].harmless, *given, G_REGEX_CASELESS, 0))
            unhonoured_word(option, *given, word);
        if (*word &&
            !g_regex_match_simple(unhonoured_options[row].valid, *given, G_REGEX_CASELESS, 0))
            return fail(error, "'%.80s' is not one of its values", *given);
        if (!combinations_add(s->options, option, settings_field(s, "unhonoured"), *given, word,
                              error))
            return false;
    }
    return true;
}

/* Its commas join names, and are not alternatives. --impl and --skip-impl replace each other. */
static bool set_filter(settings *s, int row, const char *value, GError **error) {
    combinations_unset(s->options, filter_options[row]);
    if (!s->is_canonical)
        combinations_unset(s->options, filter_options[row ^ 1]);
    g_autoptr(GString) names = g_string_new("");
    for (const char *c = value; *c; c++)
        if (*c != '"' && *c != '\'')
            g_string_append_c(names, *c == ',' ? '+' : *c);
    return combinations_add(s->options, filter_options[row],
                            settings_field(s, filter_options[row % 2]), value, names->str, error);
}

static bool is_switch(const settings *s, const char *name) {
    const char *switches = settings_driver(s)->syntax->switches;
    return switches && has_word(switches, name);
}

static bool set_switch(settings *s, const char *name, const char *value, GError **error) {
    const char *option = g_intern_string(name);
    combinations_unset(s->options, option);
    g_auto(GStrv) alternatives = split(value, ",");
    for (char **given = alternatives; *given; given++)
        if (!boolean_value.parse(NULL, *given, &(bool){false}, error) ||
            !combinations_add(s->options, option, settings_field(s, "unhonoured"), *given, "",
                              error))
            return false;
    return true;
}

bool is_special_option(const settings *s, const char *name) {
    if (same_word(name, "attr-scales") || same_word(name, "attr-oscale") ||
        same_word(name, "def-scales"))
        return settings_field(s, "attr-scales");
    if (same_word(name, "cfg"))
        return settings_driver(s)->syntax->cfg_field;
    return is_switch(s, name) || FIND_ROW(unhonoured_options, name, "", NULL) >= 0 ||
           FIND_ROW(filter_options, name, "", NULL) >= 0 || same_word(name, "match") ||
           same_word(name, "name");
}

bool set_special_option(settings *s, const char *name, const char *value, GError **error) {
    int unhonoured = FIND_ROW(unhonoured_options, name, "", NULL);
    int filter = FIND_ROW(filter_options, name, "", NULL);
    if (is_switch(s, name))
        return set_switch(s, name, value, error);
    if (unhonoured >= 0)
        return set_unhonoured(s, unhonoured, value, error);
    if (filter >= 0)
        return set_filter(s, filter, value, error);
    if (same_word(name, "match"))
        return settings_set_match(s, value, error);
    if (same_word(name, "cfg"))
        return settings_set_field(
            s, "cfg", settings_field(s, settings_driver(s)->syntax->cfg_field), value, error);
    if (same_word(name, "name")) {
        keep_text(&s->name, value);
        return true;
    }
    bool sets_defaults = same_word(name, "def-scales"), is_2x = same_word(name, "attr-oscale");
    keep_text(sets_defaults ? &s->default_scales : is_2x ? &s->output_scales : &s->scales, value);
    return ((!sets_defaults && !is_2x) || set_scales(s, "attr-oscale", s->output_scales, error)) &&
           (is_2x || set_scales(s, "attr-scales", s->scales, error));
}
