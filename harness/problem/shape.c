/* Sizes, data types, strides and views, to and from text. */
#include "harness/problem/shape.h"

#include "references/common/types.h"

bool parse_numbers(const char *text, shape *numbers, GError **error) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) pieces = split(lower, "x");
    *numbers = (shape){0};
    for (char **piece = pieces; *piece; piece++) {
        if (numbers->rank == QB_MAX_RANK)
            return fail(error, "'%.80s' has more than %d dimensions", text, QB_MAX_RANK);
        if (!parse_integer(*piece, 0, MAX_ELEMENTS, &numbers->dims[numbers->rank++], error))
            return pieces[1] ? fail_within(error, "in '%.80s', ", text) : false;
    }
    return true;
}

void print_numbers(GString *out, const int64_t *numbers, int count) {
    for (int i = 0; i < count; i++)
        g_string_append_printf(out, "%s%" G_GINT64_FORMAT, i ? "x" : "", numbers[i]);
}

bool check_element_count(const shape *s, GError **error) {
    double count = 1;
    for (int d = 0; d < s->rank; d++)
        count *= (double)MAX(s->dims[d], 1);
    return count <= (double)MAX_ELEMENTS ||
           fail(error, "%.3g elements is too large; the most is 2^48", count);
}

void drop_from_shape(shape *s, int dim) {
    if (dim >= s->rank)
        return;
    s->rank--;
    memmove(&s->dims[dim], &s->dims[dim + 1], (size_t)(s->rank - dim) * sizeof *s->dims);
}

static bool shape_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    if (!*text)
        return fail(error, "no sizes are given");
    return parse_numbers(text, value, error) && check_element_count(value, error);
}

static bool strides_parse(const field *f, const char *text, void *value, GError **error) {
    (void)f;
    return parse_numbers(text, value, error);
}

static void shape_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    const shape *s = value;
    print_numbers(out, s->dims, s->rank);
}

static bool view_parse(const field *f, const char *text, void *value, GError **error) {
    view *v = value;
    *v = (view){0};
    g_auto(GStrv) halves = split(text, "@");
    if (!*text)
        return true;
    if (g_strv_length(halves) != 2)
        return fail(error, "'%.80s' is not PARENT@OFFSETS, such as 8x16@2x0", text);
    return shape_parse(f, halves[0], &v->parent, error) &&
           parse_numbers(halves[1], &v->offsets, error);
}

static void view_print(const field *f, const void *value, int rank, GString *out) {
    const view *v = value;
    if (v->parent.rank == 0)
        return;
    shape_print(f, &v->parent, rank, out);
    g_string_append_c(out, '@');
    shape_print(f, &v->offsets, rank, out);
}

bool parse_data_type(const char *text, qb_type *type, GError **error) {
    int index = FIND_ROW(types, text, "data type", error);
    *type = (qb_type)MAX(index, 0);
    return index >= 0;
}

/* Only a type that is absent by default may be "undef". */
static bool type_parse(const field *f, const char *text, void *value, GError **error) {
    if (!parse_data_type(text, value, error))
        return false;
    return *(qb_type *)value != QB_NO_TYPE || strcmp(f->default_text, "undef") == 0 ||
           fail(error, "this tensor needs a data type");
}

static void type_print(const field *f, const void *value, int rank, GString *out) {
    (void)f, (void)rank;
    g_string_append(out, types[*(const qb_type *)value].name);
}

static const value_type strides_item = {"", sizeof(shape), strides_parse, shape_print, 'x', NULL};
static const value_type view_item = {"", sizeof(view), view_parse, .print = view_print};

const value_type shape_value = {"NxN...", sizeof(shape), shape_parse, shape_print, 'x', NULL};
const value_type data_type_value = {"TYPE", sizeof(qb_type), type_parse, .print = type_print};
const value_type type_list_value = {"TYPE:TYPE...",  sizeof(type_list), list_parse, list_print, ':',
                                    &data_type_value};
const value_type strides_list_value = {"NxN...:...", sizeof(strides_list), list_parse, list_print,
                                       ':',          &strides_item};
const value_type view_list_value = {
    "PARENT@OFFSETS:...", sizeof(view_list), list_parse, list_print, ':', &view_item};
