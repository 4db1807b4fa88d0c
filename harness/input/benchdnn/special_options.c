#include "harness/input/benchdnn/special_options.h"

/* Any value but the harmless ones makes a problem unsupported. Both are regular expressions. */
static const struct {
    const char *name, *harmless, *valid;
} unhonoured_options[] = {{"engine", "^(cpu(:0)?)?$", "^gpu(:[0-9]+)?$"},
                          {"cpu-isa-hints", "^(none|no_hints)?$", "^prefer_ymm$"},
                          {"cross-engine", "^(none)?$", "^(cpu2gpu|gpu2cpu)$"},
                          {"attr-dropout", "^[0.]*(:|$)", "^[0-9.]"},
                          {"attr-rounding-mode", "^(dst:environment)?$", ":"},
                          {"attr-precomputed-reductions", "^$", ":"},
                          {"attr", "^$", "="},
                          {"ctx-init", "^(auto)?$", ""},
                          {"ctx-exe", "^(auto)?$", ""}};

static const char *const filter_options[] = {"impl", "skip-impl", "global-impl",
                                             "global-skip-impl"};

#define A_ZERO "(?:common|per_\\w+):\\K0(?:\\.0*)?"

/* Adds the alternative to `out`, once for each way to put one of --def-scales for each of its
 * zeros. So benchdnn reads the scales of a reorder up to 3.4; later versions have no use for 0. */
static void expand_zeros(const settings *s, const GRegex *zero, const char *done, const char *rest,
                         GPtrArray *out) {
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (settings_field(s, "wtag") || out->len > MAX_ALTERNATIVES ||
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
        g_regex_new(s->is_canonical && !is_2x ? A_ZERO "\\*" : A_ZERO "(?:\\*|(?=\\+|$))",
                    G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) given = split(value ? value : "", ",");
    g_autoptr(GPtrArray) alternatives = g_ptr_array_new_with_free_func(g_free);
    for (char **scales = given; *scales; scales++)
        expand_zeros(s, zero, "", *scales, alternatives);
    product_unset(s->product, option);
    for (guint i = 0; i < alternatives->len; i++) {
        const char *scales = alternatives->pdata[i];
        g_autofree char *text =
            is_2x ? respell_output_scale(scales, settings_field(s, "wtag") ? "wei" : "src")
                  : respell_quantizers(scales);
        if (!product_add(s->product, option, settings_field(s, "attr-scales"), scales, text, error))
            return false;
    }
    return true;
}

static bool set_unhonoured(settings *s, int row, const char *value, GError **error) {
    const char *option = unhonoured_options[row].name;
    product_unset(s->product, option);
    g_auto(GStrv) alternatives = split(value, ",");
    for (char **given = alternatives; *given; given++) {
        /* The value is part of the text, so that its problems keep ids of their own. */
        char word[WORD_SIZE] = "";
        if (!g_regex_match_simple(unhonoured_options[row].harmless, *given, G_REGEX_CASELESS, 0))
            g_snprintf(word, sizeof word, "%s:%s", option, *given);
        if (*word &&
            !g_regex_match_simple(unhonoured_options[row].valid, *given, G_REGEX_CASELESS, 0))
            return fail(error, "'%.80s' is not one of its values", *given);
        g_strcanon(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-+:.", '_');
        if (!product_add(s->product, option, settings_field(s, "unhonoured"), *given, word, error))
            return false;
    }
    return true;
}

/* Its commas join names, and are not alternatives. --impl and --skip-impl replace each other. */
static bool set_filter(settings *s, int row, const char *value, GError **error) {
    product_unset(s->product, filter_options[row]);
    if (!s->is_canonical)
        product_unset(s->product, filter_options[row ^ 1]);
    g_autoptr(GString) names = g_string_new("");
    for (const char *c = value; *c; c++)
        if (*c != '"' && *c != '\'')
            g_string_append_c(names, *c == ',' ? '+' : *c);
    return product_add(s->product, filter_options[row], settings_field(s, filter_options[row % 2]),
                       value, names->str, error);
}

/* benchdnn's patterns are POSIX basic ones, in which these operators need a backslash. */
static bool set_match(settings *s, const char *value, GError **error) {
    g_autoptr(GString) pattern = g_string_new("");
    for (const char *c = value; *c; c++) {
        bool escaped = *c == '\\' && c[1];
        c += escaped;
        if (escaped != (strchr("+?|(){}", *c) != NULL))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, *c);
    }
    g_clear_pointer(&s->match, g_regex_unref);
    return !*value || (s->match = g_regex_new(pattern->str, 0, 0, error));
}

bool is_special_option(const settings *s, const char *name) {
    if (same_word(name, "attr-scales") || same_word(name, "attr-oscale") ||
        same_word(name, "def-scales"))
        return settings_field(s, "attr-scales");
    if (same_word(name, "cfg"))
        return settings_field(s, "bia-dt");
    return FIND_ROW(unhonoured_options, name, "", NULL) >= 0 ||
           FIND_ROW(filter_options, name, "", NULL) >= 0 || same_word(name, "match") ||
           same_word(name, "name");
}

bool set_special_option(settings *s, const char *name, const char *value, GError **error) {
    int unhonoured = FIND_ROW(unhonoured_options, name, "", NULL);
    int filter = FIND_ROW(filter_options, name, "", NULL);
    if (unhonoured >= 0)
        return set_unhonoured(s, unhonoured, value, error);
    if (filter >= 0)
        return set_filter(s, filter, value, error);
    if (same_word(name, "match"))
        return set_match(s, value, error);
    if (same_word(name, "cfg"))
        return settings_set_field(s, "cfg", settings_field(s, "dt"), value, error);
    if (same_word(name, "name")) {
        keep_text(&s->name, value);
        return true;
    }
    bool sets_defaults = same_word(name, "def-scales"), is_2x = same_word(name, "attr-oscale");
    keep_text(sets_defaults ? &s->default_scales : is_2x ? &s->output_scales : &s->scales, value);
    return ((!sets_defaults && !is_2x) || set_scales(s, "attr-oscale", s->output_scales, error)) &&
           (is_2x || set_scales(s, "attr-scales", s->scales, error));
}
