/* Keeps each alternative as a parsed value, and steps through the combinations like an odometer. */
#include "harness/input/benchdnn/combinations.h"

#include "harness/problem/driver.h"

typedef struct {
    char *given;
    const field *field; /* the option's, or `unhonoured` */
    void *value;        /* NULL leaves the field alone */
} alternative;

typedef struct {
    const char *name;
    const field *field; /* several options may share one */
    GArray *alternatives;
    guint current;
} option_values;

static option_values *option_at(const combinations *all, guint i) {
    return &g_array_index(all->options, option_values, i);
}

static const alternative *chosen(const option_values *o) {
    return &g_array_index(o->alternatives, alternative, o->current);
}

static void clear_alternative(void *item) {
    g_free(((alternative *)item)->given);
    g_free(((alternative *)item)->value);
}

static void clear_option(void *item) { g_array_unref(((option_values *)item)->alternatives); }

combinations *combinations_new(const driver *d) {
    combinations *all = g_new0(combinations, 1);
    all->options = g_array_new(false, false, sizeof(option_values));
    g_array_set_clear_func(all->options, clear_option);
    problem_init(&all->defaults, d);
    return all;
}

void combinations_free(combinations *all) {
    g_array_unref(all->options);
    g_free(all);
}

static option_values *find_option(const combinations *all, const char *name) {
    for (guint i = 0; i < all->options->len; i++)
        if (strcmp(option_at(all, i)->name, name) == 0)
            return option_at(all, i);
    return NULL;
}

bool combinations_has(const combinations *all, const char *option) {
    return find_option(all, option);
}

void combinations_unset(combinations *all, const char *option) {
    const option_values *o = find_option(all, option);
    if (o)
        g_array_remove_index(all->options, (guint)(o - option_at(all, 0)));
}

/* Options are kept in the order of the driver's fields, and the last one changes fastest. */
static option_values *add_option(combinations *all, const char *name, const field *f) {
    option_values o = {name, f, g_array_new(false, false, sizeof(alternative))};
    g_array_set_clear_func(o.alternatives, clear_alternative);
    guint at = 0;
    while (at < all->options->len && option_at(all, at)->field <= f)
        at++;
    g_array_insert_val(all->options, at, o);
    return option_at(all, at);
}

/* Post-ops, policies and tensors of benchdnn's that qbench lacks. */
static bool is_lacking(const char *option, const char *given) {
    if (strcmp(option, "attr-post-ops") == 0)
        return g_regex_match_simple("(^|[+;'])(dw|dw_k3s[12]p1)(:|[+;']|$)", given,
                                    G_REGEX_CASELESS, 0);
    return strcmp(option, "attr-scales") == 0 &&
           g_regex_match_simple(":(mx|dynamic_fp)(:|\\+|$)|attr_post_op_dw_", given,
                                G_REGEX_CASELESS, 0);
}

bool combinations_add(combinations *all, const char *option, const field *own, const char *given,
                      const char *text, GError **error) {
    const field *f = own;
    char word[WORD_SIZE];
    if (is_lacking(option, given)) {
        f = field_find(all->defaults.driver->fields, "unhonoured", "", NULL);
        text = unhonoured_word(option, given, word);
    }
    g_autofree void *value = *text ? g_malloc0(f->type->size) : NULL;
    if (value && !f->type->parse(f, text, value, error))
        return false;
    const option_values *o = find_option(all, option);
    if (!o)
        o = add_option(all, option, own);
    if (o->alternatives->len == MAX_ALTERNATIVES)
        return fail(error, "more than the limit of %d alternatives", MAX_ALTERNATIVES);
    alternative added = {g_strdup(given), f, g_steal_pointer(&value)};
    g_array_append_val(o->alternatives, added);
    return true;
}

double combinations_count(const combinations *all) {
    double count = 1;
    for (guint i = 0; i < all->options->len; i++)
        count *= option_at(all, i)->alternatives->len;
    return count;
}

/* Of the options that share a field, the last with a value wins. */
void combinations_apply(const combinations *all, problem *p) {
    for (guint i = 0; i < all->options->len; i++) {
        const alternative *a = chosen(option_at(all, i));
        if (a->value)
            memcpy((char *)p + a->field->offset, a->value, a->field->type->size);
    }
}

bool combinations_next(combinations *all) {
    for (guint i = all->options->len; i-- > 0;) {
        option_values *o = option_at(all, i);
        o->current = (o->current + 1) % o->alternatives->len;
        if (o->current > 0)
            return true;
    }
    return false;
}

const char *combinations_given(const combinations *all, const char *option) {
    const option_values *o = find_option(all, option);
    return o ? chosen(o)->given : "";
}

bool combinations_is_first(const combinations *all, const char *option) {
    const option_values *o = find_option(all, option);
    return !o || o->current == 0;
}
