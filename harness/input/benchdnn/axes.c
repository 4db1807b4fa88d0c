#include "harness/input/benchdnn/axes.h"

#include "harness/problem/driver.h"

static axis *axis_at(const option_product *all, guint i) {
    return &g_array_index(all->axes, axis, i);
}

static alternative *chosen(const axis *a) {
    return &g_array_index(a->alternatives, alternative, a->current);
}

static void clear_alternative(void *item) {
    g_free(((alternative *)item)->given);
    g_free(((alternative *)item)->value);
    g_free(((alternative *)item)->flag);
}

static void clear_axis(void *item) { g_array_unref(((axis *)item)->alternatives); }

option_product *product_new(const driver *d) {
    option_product *all = g_new0(option_product, 1);
    all->axes = g_array_new(false, false, sizeof(axis));
    g_array_set_clear_func(all->axes, clear_axis);
    all->dims_text = g_string_new("");
    problem_init(&all->defaults, d);
    return all;
}

void product_free(option_product *all) {
    g_array_unref(all->axes);
    g_string_free(all->dims_text, true);
    g_free(all);
}

const axis *product_axis(const option_product *all, const char *option) {
    for (guint i = 0; i < all->axes->len; i++)
        if (strcmp(axis_at(all, i)->option, option) == 0)
            return axis_at(all, i);
    return NULL;
}

void product_unset(option_product *all, const char *option) {
    const axis *a = product_axis(all, option);
    if (a)
        g_array_remove_index(all->axes, (guint)(a - axis_at(all, 0)));
}

void product_reset(option_product *all) { g_array_set_size(all->axes, 0); }

/* Axes are kept in the order of the driver's fields, and the last one turns fastest. */
static const axis *add_axis(option_product *all, const char *option, const field *f) {
    axis a = {option, f, g_array_new(false, false, sizeof(alternative))};
    g_array_set_clear_func(a.alternatives, clear_alternative);
    guint at = 0;
    while (at < all->axes->len && axis_at(all, at)->field <= f)
        at++;
    g_array_insert_val(all->axes, at, a);
    return axis_at(all, at);
}

bool product_add(option_product *all, const char *option, const field *f, const char *given,
                 const char *text, GError **error) {
    g_autofree void *value = *text ? g_malloc0(f->type->size) : NULL;
    if (value && !f->type->parse(f, text, value, error))
        return false;
    const axis *a = product_axis(all, option);
    if (!a)
        a = add_axis(all, option, f);
    if (a->alternatives->len == MAX_ALTERNATIVES)
        return fail(error, "more than the limit of %d alternatives", MAX_ALTERNATIVES);
    alternative added = {g_strdup(given), g_steal_pointer(&value)};
    g_array_append_val(a->alternatives, added);
    return true;
}

double product_size(const option_product *all) {
    double size = 1;
    for (guint i = 0; i < all->axes->len; i++)
        size *= axis_at(all, i)->alternatives->len;
    return size;
}

static void put(option_product *all, const field *f, const void *value) {
    memcpy((char *)&all->current + f->offset, value, f->type->size);
}

static void combine(option_product *all) {
    for (guint i = 0; i < all->axes->len; i++) {
        const axis *a = axis_at(all, i);
        if (chosen(a)->value)
            put(all, a->field, chosen(a)->value);
        else if (i == 0 || a[-1].field != a->field)
            put(all, a->field, (char *)&all->defaults + a->field->offset);
    }
}

void product_first(option_product *all) {
    all->current = all->defaults;
    for (guint i = 0; i < all->axes->len; i++) {
        axis *a = axis_at(all, i);
        for (guint j = a->alternatives->len; j-- > 0;) {
            a->current = j;
            g_clear_pointer(&chosen(a)->flag, g_free);
        }
    }
    combine(all);
}

bool product_next(option_product *all) {
    for (guint i = all->axes->len; i-- > 0;) {
        axis *a = axis_at(all, i);
        a->current = (a->current + 1) % a->alternatives->len;
        if (a->current > 0) {
            combine(all);
            return true;
        }
    }
    return false;
}

static const char *flag_of(const option_product *all, const axis *a) {
    if (!chosen(a)->flag) {
        g_autoptr(GString) value = g_string_new("");
        field_print(a->field, &all->current, all->current.dims.rank, value);
        chosen(a)->flag = strcmp(value->str, a->field->default_text) == 0
                              ? g_strdup("")
                              : g_strconcat(" --", a->field->name, "=", value->str, NULL);
    }
    return chosen(a)->flag;
}

/* Of the axes that share a field, the last with a value sets it. */
static bool sets_its_field(const option_product *all, guint i) {
    const axis *a = axis_at(all, i);
    for (const axis *later = a + 1; ++i < all->axes->len && later->field == a->field; later++)
        if (chosen(later)->value)
            return false;
    return chosen(a)->value;
}

void product_print(option_product *all, GString *out) {
    const problem *p = &all->current;
    g_string_append(out, p->driver->name);
    for (guint i = 0; i < all->axes->len; i++)
        if (sets_its_field(all, i))
            g_string_append(out, flag_of(all, axis_at(all, i)));
    if (p->dims.rank != all->printed_dims.rank ||
        memcmp(p->dims.dims, all->printed_dims.dims, sizeof p->dims.dims) != 0) {
        all->printed_dims = p->dims;
        field_print(p->driver->fields, p, 0, g_string_assign(all->dims_text, " "));
    }
    g_string_append(out, all->dims_text->str);
}

const char *product_given(const option_product *all, const char *option) {
    const axis *a = product_axis(all, option);
    return a ? chosen(a)->given : "";
}
