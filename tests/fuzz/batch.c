/* The input is a batch file named "a". What follows a '~' is a second one, named "b". Both are
 * written to the working folder. */
#include "harness/input/benchdnn/words.h"
#include "tests/fuzz/harness.h"

enum { MAX_COMMAS = 16 };

static void write_file(const char *name, const uint8_t *data, size_t size) {
    if (!g_file_set_contents_full(name, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                  0600, NULL))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A large product is slow and teaches nothing, and a path could lead out of the folder. */
    int commas = 0;
    for (size_t i = 0; i < size; i++)
        commas += data[i] == ',';
    if (commas > MAX_COMMAS || memchr(data, '/', size))
        return 0;
    const uint8_t *mark = memchr(data, '~', size);
    size_t first = mark ? (size_t)(mark - data) : size, second = mark ? first + 1 : size;
    write_file("a", data, first);
    write_file("b", data + second, size - second);

    g_autoptr(problem_list) list = list_new();
    g_autoptr(GError) error = NULL;
    if (read_words((char *[]){"--batch=a", NULL}, list, &error) == (error != NULL))
        abort();
    for (guint i = 0; i < list->entries->len; i += 1 + i / 4)
        require_canonical(list_at(list, i)->text);
    return 0;
}
