/* Finds drivers by name. It is the one file in this folder that uses the list of drivers. */
#include "harness/problem/driver.h"

#include <string.h>

int driver_index(const driver *d) {
    int index = 0;
    while (drivers[index] != d)
        index++;
    return index;
}

bool is_lacking_driver(const char *name, GError **error) {
    static const char *const names[] = {"rnn",   "lrn",     "shuffle", "brgemm",
                                        "graph", "zeropad", "sdpa"};
    int row = FIND_ROW(names, name, "", NULL);
    return row >= 0 &&
           !fail(error,
                 "benchdnn's driver %s is not supported; qbench --help lists the drivers that are",
                 names[row]);
}

const driver *driver_find(const char *name, GError **error) {
    for (const driver *const *d = drivers; *d; d++)
        if (same_word(name, (*d)->name) || ((*d)->alias && same_word(name, (*d)->alias)))
            return *d;
    if (!error || is_lacking_driver(name, error))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const driver *const *d = drivers; *d; d++)
        g_ptr_array_add(names, (gpointer)(*d)->name);
    fail_unknown(error, "driver", name, names);
    return NULL;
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
        problem_copy(p, defaults);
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
