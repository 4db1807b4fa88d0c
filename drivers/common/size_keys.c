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
