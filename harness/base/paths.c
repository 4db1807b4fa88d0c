/* Finds the folder of the running program. */
#include "harness/base/paths.h"

#include <glib.h>

char *installed_path(const char *name) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    return g_build_filename(folder, name, NULL);
}
