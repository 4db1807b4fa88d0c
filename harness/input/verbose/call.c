/* From the tensors, the pass and the details of a logged call to the fields of its problem. */
#include "harness/input/verbose/call.h"

void assume(logged_call *call, const char *text) {
    guint bit = call->all_assumptions->len;
    if (!g_ptr_array_find_with_equal_func(call->all_assumptions, text, g_str_equal, &bit))
        g_ptr_array_add(call->all_assumptions, (gpointer)text);
    g_assert(bit < 8 * sizeof call->assumptions);
    call->assumptions |= UINT64_C(1) << bit;
}

void mark_unsupported(logged_call *call, const char *option, const char *value) {
    problem *p = &call->problem;
    const field *f = field_find(p->driver->fields, option, "", NULL);
    if (f && f->default_text)
        field_set(f, p, f->default_text, NULL);
    unhonoured_word(option, value, p->unhonoured);
}

static bool is_named(const logged_tensor *t, const char *names) {
    return has_word(names, t->name) && strcmp(t->type, "undef") != 0;
}

logged_tensor *find_logged_tensor(logged_call *call, const char *names, GError **error) {
    for (logged_tensor *t = call->tensors; t < call->tensors + call->tensor_count; t++)
        if (is_named(t, names))
            return t;
    error_set(error, "it names no %.*s", (int)strcspn(names, ","), names);
    return NULL;
}

const char *logged_detail(const logged_call *call, const char *name) {
    for (char **entry = call->details; *entry; entry++)
        if (g_str_has_prefix(*entry, name) && (*entry)[strlen(name)] == ':')
            return *entry + strlen(name) + 1;
    return NULL;
}

char *take_attribute(logged_call *call, const char *name) {
    g_autofree char *prefix = g_strconcat(name, ":", NULL);
    char *at = strstr(call->attributes, prefix);
    if (!at)
        return NULL;
    size_t length = strcspn(at, " ");
    char *value = g_strndup(at + strlen(prefix), length - strlen(prefix));
    memset(at, ' ', length);
    return value;
}

/* A problem has no fields for a gradient, so one that differs from its tensor is noted. */
static void compare_gradient(logged_call *call, const logged_tensor *t) {
    g_autofree char *name =
        strcmp(t->name, "data") == 0 ? g_strdup("diff") : g_strconcat("diff_", t->name, NULL);
    const logged_tensor *diff = find_logged_tensor(call, name, NULL);
    if (diff &&
        (strcmp(diff->type, t->type) != 0 || strcmp(diff->strides, t->strides) != 0 ||
         (strcmp(diff->layout.text, t->layout.text) != 0 && !tag_is_open(diff->layout.text))))
        assume(call, "a gradient has the type and layout of its data");
}

/* What a declared tensor adds to the field `name`: its type, its layout, its strides, or NULL. */
static const char *part_for(const char *name, const driver_tensor *declared,
                            const logged_tensor *t) {
    if (g_strcmp0(name, declared->type_field) == 0)
        return t->type;
    if (g_strcmp0(name, declared->tag_field) == 0)
        return t->layout.text;
    return declared->tag_field && strcmp(name, "strides") == 0 ? t->strides : NULL;
}

/* Where several tensors share the field, it is a list with an entry for each. */
static bool set_from_tensors(logged_call *call, const field *f, GError **error) {
    g_autoptr(GString) text = g_string_new("");
    for (const driver_tensor *declared = call->problem.driver->tensors; declared->name; declared++)
        for (const logged_tensor *t = call->tensors; t < call->tensors + call->tensor_count; t++) {
            const char *part = part_for(f->name, declared, t);
            if (part && is_named(t, declared->log_names))
                g_string_append_printf(text, ":%s", part);
        }
    return text->len == 0 || field_set(f, &call->problem, text->str + 1, error);
}

static bool set_direction(logged_call *call, GError **error) {
    static const struct {
        const char *name, *direction;
    } passes[] = {{"forward_training", "FWD_D"},
                  {"forward_inference", "FWD_I"},
                  {"backward_data", "BWD_D"},
                  {"backward_weights", "BWD_W"},
                  {"backward", "BWD_DW"}};
    int row = FIND_ROW(passes, call->pass, "pass", error);
    return row >= 0 && problem_set(&call->problem, "dir", passes[row].direction, error);
}

bool read_as_declared(logged_call *call, GError **error) {
    const driver *d = call->problem.driver;
    for (const driver_tensor *declared = d->tensors; declared->name; declared++) {
        if (!declared->tag_field)
            continue;
        const logged_tensor *t = find_logged_tensor(call, declared->log_names, error);
        if (!t)
            return false;
        compare_gradient(call, t);
    }
    for (const field *f = d->fields; f->name; f++) {
        if (!set_from_tensors(call, f, error) ||
            (strcmp(f->name, "dir") == 0 && !set_direction(call, error)))
            return false;
        if (strcmp(f->name, "inplace") == 0)
            assume(call, "nothing runs in place, which is never logged");
        const char *logged = logged_detail(call, f->name);
        g_autofree char *value = logged ? respell_value(d, f->name, logged) : NULL;
        if (value && !field_set(f, &call->problem, value, NULL))
            mark_unsupported(call, f->name, logged);
    }
    return true;
}
