/* Turns the fuzzer's options into a pool of targets for each side. */
#include "harness/fuzz/sides.h"

static const char *isa_at(const GArray *targets, guint i) {
    return g_array_index(targets, target, i).setup.isa.text;
}

/* The ISAs that both sides have, joined by commas. */
static char *shared_isas(const GArray *new, const GArray *base) {
    GString *shared = g_string_new("");
    for (guint i = 0; i < new->len; i++) {
        bool is_shared = false;
        for (guint j = 0; j < base->len; j++)
            is_shared |= strcmp(isa_at(new, i), isa_at(base, j)) == 0;
        if (is_shared)
            add_word(shared, isa_at(new, i));
        else if (*isa_at(new, i))
            fprintf(stderr, "qbench: --isa=all leaves out %s: the base lacks it\n", isa_at(new, i));
    }
    return g_string_free(shared, false);
}

/* The shipped known issues must not excuse a regression, so every side is strict. */
static GArray *strict_targets(target_options options, const char *prefix, GError **error) {
    options.strict = true;
    GArray *targets = targets_from(&options, error);
    if (!targets)
        g_prefix_error(error, "%s", prefix);
    return targets;
}

static char *isas_for_all(target_options new, target_options base, const char *new_prefix,
                          GError **error) {
    new.threads = base.threads = "1";
    g_autoptr(GArray) of_new = strict_targets(new, new_prefix, error);
    g_autoptr(GArray) of_base = of_new ? strict_targets(base, "--base: ", error) : NULL;
    return of_base ? shared_isas(of_new, of_base) : NULL;
}

/* A worker takes the first line of `known_files` for the shipped file, so that is left empty. */
static void excuse_only(GArray *targets, const char *own_files) {
    for (guint i = 0; i < targets->len; i++) {
        setup *s = &g_array_index(targets, target, i).setup;
        s->strict = false;
        g_snprintf(s->known_files, sizeof s->known_files, "\n%s", own_files);
    }
}

static bool open_side(const target_options *options, const char *prefix, target_pool **pool,
                      GError **error) {
    GArray *targets = strict_targets(*options, prefix, error);
    if (!targets)
        return false;
    if (*options->known_issues && !options->strict)
        excuse_only(targets, options->known_issues);
    *pool = target_pool_new(targets);
    return target_pool_probe(*pool, error) || fail_within(error, "%s", prefix);
}

/* Beside --new, --onednn can only choose the library under a side that is a backend. */
static bool names_new_twice(const side_options *o, const target_options *new,
                            const target_options *base) {
    bool is_onednn_used = new->onednn == o->target.onednn || base->onednn == o->target.onednn;
    return *o->new &&
           (!same_word(o->target.backend, "onednn") || (*o->target.onednn && !is_onednn_used));
}

static bool open_both(const side_options *o, target_pool **new_pool, target_pool **base_pool,
                      GError **error) {
    target_options new = *o->new ? target_side(&o->target, o->new) : o->target;
    target_options base = target_side(&o->target, o->base);
    if (names_new_twice(o, &new, &base))
        return fail(error, "the new build is named twice; give --new, or --onednn and --backend");
    base.known_issues = "";
    const char *new_prefix = *o->new ? "--new: " : "";
    g_autofree char *isas =
        same_word(new.isa, "all") ? isas_for_all(new, base, new_prefix, error) : g_strdup(new.isa);
    new.isa = base.isa = isas;
    return isas && open_side(&new, new_prefix, new_pool, error) &&
           open_side(&base, "--base: ", base_pool, error);
}

bool open_sides(const side_options *options, target_pool **new, target_pool **base,
                GError **error) {
    side_options o = *options;
    if (!*o.target.isa)
        o.target.isa = "all";
    if (!*o.target.threads)
        o.target.threads = "1,2,3,7,16";
    if (*o.base)
        return open_both(&o, new, base, error);
    if (*o.new)
        return fail(error, "--new needs --base; to fuzz one build, give --onednn or --backend");
    GArray *targets = targets_from(&o.target, error);
    return targets && (*new = target_pool_new(targets));
}
