/* Refuses a command whose outputs would destroy a file that the user needs. */
#include "harness/cli/arguments.h"

#include "harness/input/benchdnn/tokens.h"
#include "harness/input/benchdnn/words.h"
#include "harness/stored/results.h"

#include <sys/stat.h>

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* It also works for files that do not exist yet. */
static bool is_same_output(const char *a, const char *b) {
    a = strcmp(a, "-") == 0 ? "/dev/stdout" : a;
    b = strcmp(b, "-") == 0 ? "/dev/stdout" : b;
    g_autofree char *folder_a = g_path_get_dirname(a), *folder_b = g_path_get_dirname(b);
    g_autofree char *name_a = g_path_get_basename(a), *name_b = g_path_get_basename(b);
    return !is_same_file(a, "/dev/null") &&
           (is_same_file(a, b) ||
            (strcmp(name_a, name_b) == 0 && is_same_file(folder_a, folder_b)));
}

static bool is_among(const char *path, char **paths) {
    while (*paths && !is_same_file(path, *paths))
        paths++;
    return *paths;
}

/* Whether the path is a batch file of the command, or one that those include. A pipe is not
 * searched, since it could not be read a second time. */
static bool is_in_a_batch(const char *path, char **words) {
    g_auto(GStrv) joined = join_option_values(words);
    g_autoptr(token_list) files = tokens_new();
    for (char **word = joined; *word; word++) {
        const char *name = option_value(*word, "batch");
        g_autofree char *file = name ? find_batch_file(files, name, NULL) : NULL;
        if (file && is_same_file(path, file))
            return true;
        if (file && !is_lua_file(file) && g_file_test(file, G_FILE_TEST_IS_REGULAR))
            tokens_read(files, file, NULL);
    }
    for (guint i = 0; i < files->paths->len; i++)
        if (is_same_file(path, files->paths->pdata[i]))
            return true;
    return false;
}

static bool is_input(const char *path, const arguments *a) {
    for (guint i = 0; i < a->given->len; i++) {
        given_option o = g_array_index(a->given, given_option, i);
        if ((o.field->type == &text_value || o.field->type == &repeatable_value) &&
            is_same_file(path, o.value))
            return true;
    }
    return is_among(path, (char **)a->words->pdata) ||
           is_in_a_batch(path, (char **)a->words->pdata);
}

/* What kind of file the output would replace, if that cannot be intended; otherwise NULL. The usual
 * slip is to forget an option's value before a list of reports, so that it takes the first of
 * them. */
static const char *protected_kind(const command *c, const arguments *a, given_option output) {
    if (!g_file_test(output.value, G_FILE_TEST_IS_REGULAR))
        return NULL;
    if (is_input(output.value, a))
        return "an input of this command";
    if (is_lua_file(output.value))
        return "a Lua file";
    g_autoptr(csv_reader) stored = csv_reader_open(output.value, true, NULL);
    if (stored && strcmp(output.field->name, "csv") != 0)
        return "a CSV report";
    return stored && c->protects_run_reports && !missing_result_column(stored)
               ? "the report of a run"
               : NULL;
}

bool check_output_paths(const command *c, const arguments *a, GError **error) {
    const given_option *all = (const void *)a->given->data;
    for (guint i = 0; i < a->given->len; i++) {
        const given_option *o = &all[i];
        if (o->field->type != &output_value)
            continue;
        const char *reason = protected_kind(c, a, *o);
        if (reason)
            return fail(error, "--%s would replace %s, which is %s; name another file",
                        o->field->name, o->value, reason);
        for (const given_option *other = all; other < o; other++)
            if (other->field != o->field && other->field->type == &output_value &&
                is_same_output(o->value, other->value))
                return fail(error, "--%s and --%s both name %s; give each a file of its own",
                            other->field->name, o->field->name, o->value);
    }
    return true;
}
