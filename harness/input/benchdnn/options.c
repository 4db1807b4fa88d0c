/* Sorts an option into one that is ignored, one that is global, a special one, or a field. */
#include "harness/input/benchdnn/options.h"

#include "harness/input/benchdnn/tokens.h"
#include "harness/problem/driver.h"

/* These say how benchdnn measures and what it prints, so they are ignored. */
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

static const char *const global_options[GLOBAL_OPTIONS] = {"engine", "cpu-isa-hints", "global-impl",
                                                           "global-skip-impl"};

bool is_run_option(const char *word) {
    for (size_t i = 0; i < G_N_ELEMENTS(run_options); i++)
        if (option_value(word, run_options[i]))
            return true;
    return g_str_has_prefix(word, "-v") && g_ascii_isdigit(word[2]);
}

bool settings_start(settings *s, const driver *d, GError **error) {
    settings_reset(s);
    s->options = combinations_new(d);
    for (size_t i = 0; i < GLOBAL_OPTIONS; i++)
        if (s->global[i] && !set_special_option(s, global_options[i], s->global[i], error))
            return fail_within(error, "%s: ", global_options[i]);
    return true;
}

bool settings_set(settings *s, const char *word, GError **error) {
    if (!g_utf8_validate(word, -1, NULL))
        return fail(error, "an option is not UTF-8");
    if (is_run_option(word))
        return true;
    if (same_word(word, "--reset"))
        return !s->options || settings_start(s, settings_driver(s), error);
    if (word[1] != '-')
        return fail(error, "'%.80s' is not an option; options begin with two dashes", word);
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    const char *value = option_value(word, name);
    int global = value ? FIND_ROW(global_options, name, "", NULL) : -1;
    if (global >= 0)
        keep_text(&s->global[global], value);
    if (!s->options)
        return global >= 0 || fail(error, "--%.80s is unknown, or " NEEDS_DRIVER, name);
    const field *f = NULL;
    if (!is_special_option(s, name) &&
        !(f = field_find(settings_driver(s)->fields, name, "option", error)))
        return false;
    if (!value || (f && !f->default_text))
        return fail(error, "%s needs a value, as in %s=VALUE, with no space between", word, word);
    return (f ? settings_set_field(s, f->name, f, value, error)
              : set_special_option(s, name, value, error)) ||
           fail_within(error, "%s: ", name);
}
