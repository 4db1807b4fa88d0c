/* Reads sizes that are written as keys with numbers. */
#include "drivers/common/size_keys.h"

#include <string.h>

bool read_size_keys(const char *text, const char *const *keys, const char *example, int64_t *sizes,
                    GError **error) {
    for (int key = 0; keys[key]; key++)
        sizes[key] = ABSENT;
    for (const char *c = text; *c; c += strspn(c, "_ ")) {
        g_autofree char *name = g_strndup(c, strspn(c, G_CSET_a_2_z G_CSET_A_2_Z));
        c += strlen(name);
        g_autofree char *number = g_strndup(c, strspn(c, G_CSET_DIGITS "-."));
        c += strlen(number);
        if (!*name)
            return fail(error, "'%.80s' is not sizes such as %s", text, example);
        int key = find_row(keys, sizeof *keys, SIZE_MAX, name, "size", error);
        if (key >= 0 && sizes[key] != ABSENT)
            return fail(error, "%s is given twice", name);
        if (key < 0 || !parse_integer(number, 0, MAX_ELEMENTS, &sizes[key], error))
            return fail_within(error, "in '%.80s', ", text);
    }
    return true;
}

void print_channels(const shape *s, GString *out) {
    for (int d = 0; d < MIN(s->rank, 2); d++)
        g_string_append_printf(out, "%s%" G_GINT64_FORMAT, d ? "ic" : "mb", s->dims[d]);
}

bool add_spatial_sizes(const int64_t *sizes, char letter, shape *s, GError **error) {
    if (sizes[0] != ABSENT && (sizes[1] == ABSENT) != (sizes[2] == ABSENT))
        return fail(error, "with %cd, give both %ch and %cw, or neither", letter, letter, letter);
    for (int64_t d = 0, last = ABSENT; d < QB_MAX_WINDOWS; d++)
        if ((last = sizes[d] != ABSENT ? sizes[d] : last) != ABSENT)
            s->dims[s->rank++] = last;
    return check_element_count(s, error);
}

void print_spatial_sizes(const int64_t *sizes, int count, char letter, GString *out) {
    for (int d = 0; d < count; d++)
        g_string_append_printf(out, "%c%c%" G_GINT64_FORMAT, letter,
                               "dhw"[QB_MAX_WINDOWS - count + d], sizes[d]);
}
