/* From the settings and one word of sizes to a problem for each combination. */
#include "harness/input/benchdnn/settings.h"

#include "harness/problem/driver.h"

static void *member(problem *p, const char *name) {
    return (char *)p + field_find(p->driver->fields, name, "", NULL)->offset;
}

/* These two tie one field to another. Each returns `p`, or else `copy` with the change. */

static problem *tie_parameters(const settings *s, problem *p, problem *copy) {
    float alpha = *(float *)member(p, "alpha"), beta = *(float *)member(p, "beta");
    if (!respell_parameters(product_given(s->product, "alg"), settings_spelling(s), &alpha, &beta))
        return p;
    *copy = *p;
    *(float *)member(copy, "alpha") = alpha;
    *(float *)member(copy, "beta") = beta;
    return copy;
}

/* With FWD_B and BWD_WB, benchdnn ignores --bia-dt: the bias is f32, or in 2.x that of --cfg. */
static problem *tie_bias(const settings *s, problem *p, problem *copy) {
    const char *direction = product_given(s->product, "dir");
    const char *type = configuration_bias(product_given(s->product, "cfg"));
    bool is_ignored = !s->is_canonical && *product_given(s->product, "bia-dt");
    if ((!type && !is_ignored) ||
        (*direction && !same_word(direction, "FWD_B") && !same_word(direction, "BWD_WB")))
        return p;
    *copy = *p;
    problem_set(copy, "bia-dt", type ? type : "undef", NULL);
    return copy;
}

/* The pattern sees what benchdnn would print: the name follows the sizes. */
static bool matches(const settings *s, const driver *d, const char *text, const char *name) {
    g_autofree char *line = g_strconcat("--", d->alias ? d->alias : d->name, strchr(text, ' '),
                                        *name ? "_n" : "", name, NULL);
    return g_regex_match(s->match, line, 0, NULL);
}

static char *without_quotes(const char *name) {
    size_t length = strlen(name);
    bool quoted = length > 1 && name[0] == '"' && name[length - 1] == '"';
    return g_strndup(name + quoted, length - (quoted ? 2 : 0));
}

static bool add_combinations(settings *s, const char *sizes, const char *written_name,
                             problem_list *list, GError **error) {
    option_product *all = s->product;
    const driver *d = all->defaults.driver;
    s->cases += product_size(all);
    if (s->cases > MAX_PROBLEMS)
        return fail(error, "the options make %.0f problems; the limit is %d", s->cases,
                    MAX_PROBLEMS);
    product_first(all);
    if (!field_set(d->fields, &all->current, sizes, error))
        return false;
    shape dims = all->current.dims;
    g_autofree char *name = s->name ? g_strdup(s->name) : without_quotes(written_name);
    if (!check_name(name, error))
        return false;
    g_autoptr(GString) text = g_string_new("");
    bool has_algorithm = product_axis(all, "alg");
    problem copy;
    do {
        all->current.dims = dims;
        problem *p = (has_algorithm ? tie_parameters : tie_bias)(s, &all->current, &copy);
        if (!problem_validate(p, error))
            return false;
        if (p == &copy)
            problem_print(p, g_string_truncate(text, 0));
        else
            product_print(all, g_string_truncate(text, 0));
        if ((!s->match || matches(s, d, text->str, written_name)) &&
            !list_add(list, text->str, name, 0, error))
            return false;
    } while (product_next(all));
    return true;
}

bool settings_expand(settings *s, const char *sizes, problem_list *list, GError **error) {
    if (strstr(sizes, "_verbose,"))
        return fail(error, "this is a verbose log; give it to qbench import, with no options");
    if (!s->product)
        return fail(error, "'%.80s' needs a driver: give --driver=sum, eltwise, reorder or ip",
                    sizes);
    size_t length = strcspn(sizes, "nN");
    const char *name = sizes[length] ? sizes + length + 1 : "";
    g_autofree char *dims = g_strndup(sizes, length - (length > 0 && sizes[length - 1] == '_'));
    if (!strpbrk(dims, G_CSET_DIGITS))
        return fail(error, "'%.80s' is neither an option nor sizes of the form %s", sizes,
                    s->product->defaults.driver->fields->type->syntax);

    /* In 2.x these two have three values by default. */
    static const char *const set[] = {"--alpha=0,0.25,-0.25", "--beta=0,0.25,-0.25"};
    static const char *const names[] = {"alpha", "beta"};
    bool lent[2];
    for (int i = 0; i < 2; i++)
        lent[i] = settings_spelling(s) == SPELLING_2X && !product_axis(s->product, names[i]) &&
                  settings_set(s, set[i], NULL);
    bool ok = add_combinations(s, dims, name, list, error);
    for (int i = 0; i < 2; i++)
        if (lent[i])
            product_unset(s->product, names[i]);
    return ok || fail_within(error, "%.80s: ", sizes);
}
