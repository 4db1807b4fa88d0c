#include "harness/problem/problem.h"

#include "harness/problem/driver.h"

#include <string.h>

int driver_index(const driver *d) {
    int index = 0;
    while (drivers[index] != d)
        index++;
    return index;
}

const driver *driver_find(const char *name, GError **error) {
    for (const driver *const *d = drivers; *d; d++)
        if (same_word(name, (*d)->name) || ((*d)->alias && same_word(name, (*d)->alias)))
            return *d;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const driver *const *d = drivers; *d; d++)
        g_ptr_array_add(names, (gpointer)(*d)->name);
    fail_unknown(error, "driver", name, names);
    return NULL;
}

void problem_init(problem *p, const driver *d) {
    /* The lists are long, and mean nothing past their counts. */
    p->driver = d;
    p->minibatch = p->strides.count = p->views.count = p->post_ops.count = p->scratchpad = 0;
    p->impl[0] = p->skip_impl[0] = p->unhonoured[0] = '\0';
    p->in_place = p->deterministic = false;
    p->scales = p->zero_points = (quantizers){0};
    p->fpmath = (fpmath){0};
    p->accumulation = QB_ACCUMULATE_STRICT;
    fields_set_defaults(d->fields, p);
}

bool problem_set(problem *p, const char *name, const char *text, GError **error) {
    const field *f = field_find(p->driver->fields, name, "key", error);
    return f && field_set(f, p, text, error);
}

bool problem_finish(problem *p, GError **error) {
    if (p->dims.rank == 0)
        return fail(error, "dims is missing");
    if (p->minibatch > 0)
        p->dims.dims[0] = p->minibatch;
    p->minibatch = 0;
    return check_element_count(&p->dims, error) || fail_within(error, "mb: ");
}

void problem_print(const problem *p, GString *out) {
    const field *dims = p->driver->fields;
    g_string_append(out, p->driver->name);
    for (const field *f = dims + 1; f->name; f++) {
        size_t start = out->len;
        g_string_append_c(g_string_append(g_string_append(out, " --"), f->name), '=');
        size_t value = out->len;
        field_print(f, p, p->dims.rank, out);
        if (strcmp(out->str + value, f->default_text) == 0)
            g_string_truncate(out, start);
    }
    field_print(dims, p, 0, g_string_append_c(out, ' '));
}

bool problem_parse_next(problem *p, problem *defaults, const char *text, GError **error) {
    g_autofree char *copy = g_strdup(text);
    char *rest = copy;
    const driver *d = driver_find(strsep(&rest, " "), error);
    if (!d)
        return false;
    if (defaults->driver != d)
        problem_init(defaults, d);
    if (p != defaults)
        *p = *defaults;
    for (char *word; (word = strsep(&rest, " "));) {
        char *equals = g_str_has_prefix(word, "--") ? strchr(word, '=') : NULL;
        if (equals)
            *equals = '\0';
        if (!(equals ? problem_set(p, word + 2, equals + 1, error)
                     : field_set(d->fields, p, word, error)))
            return false;
    }
    return problem_finish(p, error);
}

bool problem_parse(problem *p, const char *text, GError **error) {
    p->driver = NULL;
    return problem_parse_next(p, p, text, error);
}
