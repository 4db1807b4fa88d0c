/* Words and numbers, to and from text. */
#pragma once

#include "harness/base/error.h"

#include <stdint.h>

/* Whatever the letter case, and with '-' the same as '_'. */
bool same_word(const char *a, const char *b);

/* The index of `word` in a table whose rows begin with their name, or -1. A NULL name ends it. */
int find_row(const void *rows, size_t row_size, size_t count, const char *word, const char *kind,
             GError **error);
#define FIND_ROW(rows, word, kind, error)                                                          \
    find_row(rows, sizeof *(rows), G_N_ELEMENTS(rows), word, kind, error)

/* The pieces between separators, each without the space around it. None for an empty text. */
GStrv split(const char *text, const char *separator);

/* Whether `word` is one of the words that commas join in `list`. */
bool has_word(const char *list, const char *word);

/* Add a word, or each of a list of words, to such a list unless it is there. */
void add_word(GString *list, const char *word);
void add_words(GString *list, const char *words);

/* The entries of an attribute, which '+' joins. The '+' of an exponent is not one of those. */
GStrv split_entries(const char *text);

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value, GError **error);

/* A finite number. */
bool parse_float(const char *text, float *value, GError **error);

/* The ending of a noun after this count. */
static inline const char *plural(int64_t count) { return count == 1 ? "" : "s"; }

/* In the fewest digits that read back as the same value. */
void print_float(GString *out, float value);

/* As one word of a shell command, in quotes only if it needs them. */
void print_shell_word(GString *out, const char *word);

/* The whole of a text file as UTF-8, without a byte order mark and with '\n' for every line end.
 * Bytes that are not UTF-8 become U+FFFD. */
char *read_text_file(const char *path, size_t most_bytes, GError **error);
