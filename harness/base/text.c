/* Words, numbers and text files. */
#include "harness/base/text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int folded(char c) {
    if (c == '-')
        return '_';
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool same_word(const char *a, const char *b) {
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

static const char *row_name(const void *rows, size_t row_size, size_t i) {
    const char *name;
    memcpy(&name, (const char *)rows + i * row_size, sizeof name);
    return name;
}

int find_row(const void *rows, size_t row_size, size_t count, const char *word, const char *kind,
             GError **error) {
    size_t end = 0;
    for (; end < count && row_name(rows, row_size, end); end++)
        if (same_word(word, row_name(rows, row_size, end)))
            return (int)end;
    if (error) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t i = 0; i < end; i++)
            g_ptr_array_add(names, (gpointer)row_name(rows, row_size, i));
        fail_unknown(error, kind, word, names);
    }
    return -1;
}

GStrv split(const char *text, const char *separator) {
    GStrv pieces = g_strsplit(text, separator, -1);
    for (char **piece = pieces; *piece; piece++)
        g_strstrip(*piece);
    return pieces;
}

bool has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; *at; at += strcspn(at, ","), at += strspn(at, ", "))
        if (strcspn(at, ",") == length && g_ascii_strncasecmp(at, word, length) == 0)
            return true;
    return false;
}

void add_word(GString *list, const char *word) {
    if (*word && !has_word(list->str, word))
        g_string_append_printf(list, "%s%s", list->len ? "," : "", word);
}

void add_words(GString *list, const char *words) {
    g_auto(GStrv) each = split(words, ",");
    for (char **word = each; *word; word++)
        add_word(list, *word);
}

GStrv split_entries(const char *text) {
    g_autofree char *copy = g_strdup(text);
    char *to = copy;
    for (const char *c = text; *c; c++)
        if (*c != '+' || c == text || g_ascii_tolower(c[-1]) != 'e' || !g_ascii_isdigit(c[1]))
            *to++ = *c;
    *to = '\0';
    return split(copy, "+");
}

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value, GError **error) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || *end)
        return fail(error, "'%.80s' is not a whole number", text);
    if (*value < 0 && least >= 0)
        return fail(error, "%.80s is negative", text);
    if (*value < least)
        return fail(error, "%.80s is too small; the least is %" G_GINT64_FORMAT, text, least);
    if (errno == ERANGE || *value > most)
        return fail(error, "%.80s is too large; the most is %" G_GINT64_FORMAT, text, most);
    return true;
}

bool parse_float(const char *text, float *value, GError **error) {
    char *end;
    errno = 0;
    *value = strtof(text, &end);
    if (end == text || *end)
        return fail(error, "'%.80s' is not a number", text);
    if (errno == ERANGE && *value == 0)
        return fail(error, "%.80s would be 0 as f32", text);
    return isfinite(*value) || fail(error, "%.80s is not a finite f32", text);
}

void print_float(GString *out, float value) {
    char text[32];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value)
            break;
    }
    /* '+' joins attributes, so an exponent goes without it. */
    for (const char *c = text; *c; c++)
        if (*c != '+')
            g_string_append_c(out, *c);
}

void print_shell_word(GString *out, const char *word) {
    if (*word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./@")]) {
        g_string_append(out, word);
        return;
    }
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append(out, quoted);
}

static bool read_bytes(const char *path, size_t most_bytes, GString *bytes, GError **error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(error, "%s: %s", path, g_strerror(errno));
    char block[1 << 14];
    for (size_t got; bytes->len <= most_bytes && (got = fread(block, 1, sizeof block, file));)
        g_string_append_len(bytes, block, (gssize)got);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return fail(error, "%s: %s", path, g_strerror(cause));
    return bytes->len <= most_bytes ||
           fail(error, "%s: larger than the limit of %zu MiB", path, most_bytes >> 20);
}

char *read_text_file(const char *path, size_t most_bytes, GError **error) {
    g_autoptr(GString) bytes = g_string_new("");
    if (!read_bytes(path, most_bytes, bytes, error))
        return NULL;
    if (strlen(bytes->str) != bytes->len) {
        error_set(error, "%s:1: the file is UTF-16, or not text; save it as UTF-8 text", path);
        return NULL;
    }
    char *text =
        g_utf8_make_valid(bytes->str + (g_str_has_prefix(bytes->str, "\uFEFF") ? 3 : 0), -1);
    char *to = text;
    for (const char *from = text; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    *to = '\0';
    return text;
}
