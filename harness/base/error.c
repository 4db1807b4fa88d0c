/* Error messages, and suggestions for a misspelt name. */
#include "harness/base/error.h"

#include <string.h>

enum { MAX_WORD_LENGTH = 48 };

void error_set(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("qbench"), 0, format, arguments));
    va_end(arguments);
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the letter case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, MAX_WORD_LENGTH), columns = strnlen(b, MAX_WORD_LENGTH);
    size_t cost[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            best = MIN(best, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

const char *nearest_name(const char *word, const GPtrArray *names) {
    const char *nearest = NULL;
    size_t least = strlen(word) / 3 + 2;
    for (guint i = 0; i < names->len; i++) {
        size_t distance = edit_distance(word, names->pdata[i]);
        if (distance < least) {
            least = distance;
            nearest = names->pdata[i];
        }
    }
    return nearest;
}

bool fail_unknown(GError **error, const char *kind, const char *word, const GPtrArray *names) {
    const char *nearest = nearest_name(word, names);
    if (nearest)
        return fail(error, "unknown %s '%.80s'; did you mean '%s'?", kind, word, nearest);
    g_autoptr(GString) all = g_string_new("");
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(all, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    return fail(error, "unknown %s '%.80s'; choose from %s", kind, word, all->str);
}
