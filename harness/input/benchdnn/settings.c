#include "harness/input/benchdnn/settings.h"

#include "harness/input/benchdnn/special_options.h"
#include "harness/input/benchdnn/tokens.h"
#include "harness/problem/driver.h"

/* They say how benchdnn measures and what it prints. */
static const char *const run_options[] = {"allow-enum-tags-only",
                                          "attr-same-pd-check",
                                          "buffer-prefix",
                                          "canonical",
                                          "check-ref-impl",
                                          "cold-cache",
                                          "execution-mode",
                                          "fast-ref",
                                          "fast-ref-gpu",
                                          "fix-times-per-prb",
                                          "max-ms-per-prb",
                                          "mem-check",
                                          "memory-kind",
                                          "mode",
                                          "mode-modifier",
                                          "num-streams",
                                          "perf-template",
                                          "repeats-per-prb",
                                          "start",
                                          "stream-kind",
                                          "summary",
                                          "verbose"};

static const char *const lasting_options[LASTING_OPTIONS] = {"engine", "cpu-isa-hints",
                                                             "global-impl", "global-skip-impl"};

void settings_clear(settings *s) {
    g_clear_pointer(&s->product, product_free);
    for (size_t i = 0; i < LASTING_OPTIONS; i++)
        g_clear_pointer(&s->lasting[i], g_free);
    g_clear_pointer(&s->name, g_free);
    g_clear_pointer(&s->scales, g_free);
    g_clear_pointer(&s->output_scales, g_free);
    g_clear_pointer(&s->default_scales, g_free);
    g_clear_pointer(&s->match, g_regex_unref);
}

const field *settings_field(const settings *s, const char *name) {
    return field_find(s->product->defaults.driver->fields, name, "", NULL);
}

void keep_text(char **kept, const char *text) {
    g_free(*kept);
    *kept = *text ? g_strdup(text) : NULL;
}

static char *respell(const settings *s, const char *option, const char *text) {
    if (strcmp(option, "alg") == 0)
        return respell_algorithm(text);
    if (strcmp(option, "attr-post-ops") == 0)
        return respell_post_ops(text, settings_spelling(s));
    if (strcmp(option, "attr-zero-points") == 0)
        return respell_quantizers(text);
    return strcmp(option, "cfg") == 0 ? respell_configuration(text) : g_strdup(text);
}

bool settings_set_field(settings *s, const char *option, const field *f, const char *value,
                        GError **error) {
    product_unset(s->product, option);
    if (strcmp(f->name, "dt") == 0) /* each replaces the other */
        product_unset(s->product, strcmp(option, "cfg") == 0 ? "dt" : "cfg");
    g_auto(GStrv) alternatives = split(value, ",");
    for (char **given = alternatives; *given; given++) {
        if (!**given && *f->default_text && !g_str_has_prefix(option, "attr-"))
            return fail(error, "an alternative is empty; is there a space after a comma?");
        g_autofree char *text = respell(s, option, *given);
        if (!product_add(s->product, option, f, *given, text, error))
            return false;
    }
    return true;
}

bool is_run_option(const char *word) {
    for (size_t i = 0; i < G_N_ELEMENTS(run_options); i++)
        if (option_value(word, run_options[i]))
            return true;
    return g_str_has_prefix(word, "-v") && g_ascii_isdigit(word[2]);
}

bool settings_start(settings *s, const driver *d, GError **error) {
    if (s->product && s->product->defaults.driver == d) {
        product_reset(s->product);
    } else {
        g_clear_pointer(&s->product, product_free);
        s->product = product_new(d);
    }
    keep_text(&s->name, "");
    keep_text(&s->scales, "");
    keep_text(&s->output_scales, "");
    keep_text(&s->default_scales, "");
    g_clear_pointer(&s->match, g_regex_unref);
    for (size_t i = 0; i < LASTING_OPTIONS; i++)
        if (s->lasting[i] && !set_special_option(s, lasting_options[i], s->lasting[i], error))
            return fail_within(error, "%s: ", lasting_options[i]);
    return true;
}

bool settings_set(settings *s, const char *word, GError **error) {
    if (!g_utf8_validate(word, -1, NULL))
        return fail(error, "an option is not UTF-8");
    if (is_run_option(word))
        return true;
    if (same_word(word, "--reset"))
        return !s->product || settings_start(s, s->product->defaults.driver, error);
    if (word[1] != '-')
        return fail(error, "'%.80s' is not an option; options begin with two dashes", word);
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    const char *value = option_value(word, name);
    int lasting = value ? FIND_ROW(lasting_options, name, "", NULL) : -1;
    if (lasting >= 0)
        keep_text(&s->lasting[lasting], value);
    if (!s->product)
        return lasting >= 0 || fail(error,
                                    "--%.80s is unknown, or needs a driver: give "
                                    "--driver=sum, eltwise, reorder or ip",
                                    name);
    const field *f = NULL;
    if (!is_special_option(s, name) &&
        !(f = field_find(s->product->defaults.driver->fields, name, "option", error)))
        return false;
    if (!value || (f && !f->default_text))
        return fail(error, "%s needs a value, as in %s=VALUE, with no space between", word, word);
    return (f ? settings_set_field(s, f->name, f, value, error)
              : set_special_option(s, name, value, error)) ||
           fail_within(error, "%s: ", name);
}
