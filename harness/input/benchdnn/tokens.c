/* Splits batch files into words, and follows their --batch options. */
#include "harness/input/benchdnn/tokens.h"

#include "harness/base/paths.h"

#include <string.h>
#include <sys/stat.h>

/* MAX_FILES and MAX_MIB count a file each time that it is included. */
enum { MAX_DEPTH = 32, MAX_TOKEN_BYTES = 1 << 16, MAX_FILES = 10000, MAX_MIB = 32 };

/* The chain of files being read, innermost first. */
typedef struct inclusion {
    const struct inclusion *outer;
    struct stat identity;
    const char *path;
    int depth;
} inclusion;

token_list *tokens_new(void) {
    token_list *list = g_new(token_list, 1);
    *list = (token_list){g_array_new(false, false, sizeof(token)), g_string_chunk_new(1 << 14),
                         g_ptr_array_new(), g_ptr_array_new()};
    return list;
}

void tokens_free(token_list *list) {
    g_array_unref(list->tokens);
    g_string_chunk_free(list->strings);
    g_ptr_array_unref(list->paths);
    g_ptr_array_unref(list->folders);
    g_free(list);
}

const char *option_value(const char *word, const char *name) {
    char given[32];
    size_t length = strcspn(word, "=");
    if (!g_str_has_prefix(word, "--") || !word[length] || length > sizeof given)
        return NULL;
    g_strlcpy(given, word + 2, length - 1);
    return same_word(given, name) ? word + length + 1 : NULL;
}

bool is_lua_file(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && same_word(suffix, ".lua");
}

static char *if_there(char *path) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_clear_pointer(&path, g_free);
    return path;
}

char *find_batch_file(const token_list *list, const char *name, const char *includer) {
    if (!*name || g_path_is_absolute(name))
        return g_strdup(name);
    g_autofree char *beside = includer ? g_path_get_dirname(includer) : NULL;
    char *path =
        beside && strcmp(beside, ".") != 0 ? if_there(g_build_filename(beside, name, NULL)) : NULL;
    if (!path)
        path = if_there(g_strdup(name));
    for (guint i = 0; !path && i < list->folders->len; i++)
        path = if_there(g_build_filename(list->folders->pdata[i], name, NULL));
    if (!path)
        path = if_there(installed_path(name));
    return path ? path : g_strdup(name);
}

/* A no-break space comes with text that was copied from a page. */
static bool is_space(const char *c) { return g_unichar_isspace(g_utf8_get_char(c)) || *c == '\v'; }

static const char *skip_space_and_comments(const char *c, int *line) {
    while (*c == '#' || is_space(c)) {
        *line += *c == '\n';
        c = *c == '#' ? strchrnul(c, '\n') : g_utf8_next_char(c);
    }
    return c;
}

static const char *append_piece(const char *c, GString *word) {
    const char *start = c;
    while (*c && !is_space(c))
        c = g_utf8_next_char(c);
    g_string_append_len(word, start, c - start);
    return c;
}

/* Reads a token, with those that backslashes join to it. `c` is at its start. */
static const char *read_token(const char *c, GString *word, int *line) {
    g_string_truncate(word, 0);
    bool joins;
    do {
        c = skip_space_and_comments(append_piece(c, word), line);
        joins = word->str[word->len - 1] == '\\';
        g_string_truncate(word, word->len - joins);
        if (!joins && *c == '\\' && (!c[1] || is_space(c + 1)))
            joins = true;
    } while (joins && *c);
    return c;
}

static bool read_file(token_list *list, const char *path, const inclusion *outer, int outer_line,
                      GError **error);

static bool add_token(token_list *list, const GString *word, const inclusion *file, int line,
                      GError **error) {
    if (word->len > MAX_TOKEN_BYTES)
        return fail(error, "%s:%d: a word is longer than the limit of %d bytes", file->path, line,
                    MAX_TOKEN_BYTES);
    const char *name = option_value(word->str, "batch");
    if (name && is_lua_file(name))
        return fail(error, "%s:%d: a batch file cannot include a Lua file", file->path, line);
    if (name) {
        g_autofree char *path = find_batch_file(list, name, file->path);
        return read_file(list, path, file, line, error);
    }
    token t = {g_string_chunk_insert(list->strings, word->str), file->path, line};
    g_array_append_vals(list->tokens, &t, word->len > 0);
    return true;
}

static char *load(token_list *list, inclusion *file, GError **error) {
    g_autofree char *text = read_text_file(file->path, (size_t)MAX_MIB << 20, error);
    if (!text)
        return NULL;
    stat(file->path, &file->identity);
    list->bytes += strlen(text);
    const inclusion *same = file->outer;
    while (same && (same->identity.st_ino != file->identity.st_ino ||
                    same->identity.st_dev != file->identity.st_dev))
        same = same->outer;
    if (same)
        error_set(error, "%s includes itself", file->path);
    else if (file->depth > MAX_DEPTH)
        error_set(error, "batch files nest deeper than the limit of %d", MAX_DEPTH);
    else if (list->paths->len > MAX_FILES || list->bytes > (size_t)MAX_MIB << 20)
        error_set(error, "past the limit of %d batch files or %d MiB in all", MAX_FILES, MAX_MIB);
    else
        return problems_in_transcript(text);
    return NULL;
}

static bool read_file(token_list *list, const char *path, const inclusion *outer, int outer_line,
                      GError **error) {
    inclusion file = {outer, .path = g_string_chunk_insert_const(list->strings, path),
                      .depth = outer ? outer->depth + 1 : 1};
    g_ptr_array_add(list->paths, (gpointer)file.path);
    g_autofree char *text = load(list, &file, error);
    if (!text)
        return outer ? fail_within(error, "%s:%d: ", outer->path, outer_line) : false;
    g_autofree char *folder = g_path_get_dirname(path);
    char *kept = g_string_chunk_insert_const(list->strings, folder);
    if (!g_ptr_array_find(list->folders, kept, NULL))
        g_ptr_array_add(list->folders, kept);

    g_autoptr(GString) word = g_string_new("");
    int line = 1;
    for (const char *c = skip_space_and_comments(text, &line); *c;) {
        int first_line = line;
        c = read_token(c, word, &line);
        if (!add_token(list, word, &file, first_line, error))
            return false;
    }
    return true;
}

bool tokens_read(token_list *list, const char *path, GError **error) {
    g_array_set_size(list->tokens, 0);
    return read_file(list, path, NULL, 0, error);
}
