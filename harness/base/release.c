/* Version numbers and ranges of them, to and from text. */
#include "harness/base/release.h"

enum { PART_BITS = 20, PART_MASK = (1 << PART_BITS) - 1 };

static int64_t read_release(const char **text) {
    int64_t release = 0;
    if (!g_ascii_isdigit(**text))
        return -1;
    for (int part = 0; part < 3; part++) {
        release <<= PART_BITS;
        if (part == 0 || (**text == '.' && g_ascii_isdigit((*text)[1]))) {
            guint64 number = g_ascii_strtoull(*text + (part > 0), (char **)text, 10);
            release += (int64_t)MIN(number, PART_MASK);
        }
    }
    return release;
}

int64_t release_of(const char *text) { return read_release(&text); }

void print_release(GString *out, int64_t release) {
    g_string_append_printf(out, "%d.%d.%d", release_major(release),
                           (int)(release >> PART_BITS & PART_MASK), (int)(release & PART_MASK));
}

GArray *parse_release_ranges(const char *list, GError **error) {
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(int64_t));
    g_auto(GStrv) words = split(list, ",");
    for (char **word = words; *word; word++) {
        const char *at = *word;
        int64_t first = read_release(&at), last = first;
        at += strspn(at, " ");
        if (*at == '-') {
            at += 1 + strspn(at + 1, " ");
            last = read_release(&at);
        }
        if (first < 0 || last < first || *at) {
            error_set(error, "'%.80s' is neither a version nor a range such as 3.11.1-3.13.4",
                      *word);
            return NULL;
        }
        g_array_append_vals(ends, (int64_t[]){first, last}, 2);
    }
    return g_steal_pointer(&ends);
}
