/* The kinds of the value types that the harness defines. */
#include "harness/fuzz/kinds.h"

static const char *whole(char *entry) { return entry; }

const char *first_part(char *entry) {
    entry[strcspn(entry, ":")] = '\0';
    return entry;
}

static const char *tag_trait(char *entry) {
    if (tag_is_open(entry) || strcmp(entry, "abx") == 0)
        return entry;
    return strpbrk(entry, G_CSET_DIGITS) ? "blocked" : "permuted";
}

/* "src" for one common value, "src:" for a value in each channel, and "src:x" for groups. */
static const char *quantizer_trait(char *entry) {
    bool is_common = strstr(entry, ":common"), has_groups = strchr(entry, 'x');
    char *colon = strchr(entry, ':');
    colon[1] = 'x';
    colon[is_common ? 0 : 1 + has_groups] = '\0';
    return entry;
}

static const value_kind kinds[] = {
    {&shape_value, draw_shape, 0},
    {&boolean_value, draw_boolean, 2},
    {&choice_value, draw_choice, 2, .trait = whole},
    {&integer_value, draw_integer, 1},
    {&float_value, draw_float, 4, .is_echoed = true},
    {&data_type_value, draw_type, 6, .trait = whole, .is_echoed = true},
    {&algorithm_value, draw_algorithm, 8, .trait = whole},
    {&fpmath_value, draw_fpmath, 1, .trait = whole},
    {&tag_value, draw_tag, 3, .trait = tag_trait, .follows_sizes = true, .is_echoed = true},
    {&strides_list_value, draw_strides, 2, .follows_sizes = true},
    {&view_list_value, draw_views, 2, .follows_sizes = true},
    {&scales_value, draw_quantizers, 4, .trait = quantizer_trait, .follows_sizes = true},
    {&zero_points_value, draw_quantizers, 4, .trait = quantizer_trait, .follows_sizes = true},
    {&post_ops_value, draw_post_ops, 10, .trait = first_part, .follows_sizes = true},
};

const value_kind *kind_of(const field *f) {
    /* A stress test takes as long as hundreds of problems, and --threads chooses the threads. */
    if (f->offset == offsetof(problem, stress) || f->offset == offsetof(problem, threads))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !f->kind; i++)
        if (kinds[i].type == f->type || kinds[i].type == f->type->item)
            return &kinds[i];
    return f->kind;
}

char *problem_text(const problem *p) {
    GString *text = g_string_new("");
    problem_print(p, text);
    return g_string_free(text, false);
}

char *field_text(const field *f, const problem *p) {
    GString *text = g_string_new("");
    field_print(f, p, p->dims.rank, text);
    return g_string_free(text, false);
}

bool is_at_default(const field *f, const problem *p) {
    g_autofree char *text = field_text(f, p);
    return g_strcmp0(text, f->default_text) == 0;
}

GStrv entries_of(const field *f, const char *text) {
    if (f->type->item)
        return split(text, ":");
    return f->type->joiner == '+' ? split_entries(text) : g_strsplit(text, " ", 1);
}
