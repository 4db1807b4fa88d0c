/* Walks the cgroups of a process, in version 1 or 2 of the kernel's interface. */
#include "harness/timing/machine.h"

#include "harness/base/text.h"

#include <math.h>

GStrv read_kernel_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    return split(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n");
}

double min_cgroup_limit(const char *memberships, const char *root,
                        double (*limit_of)(const char *folder)) {
    double least = INFINITY;
    g_auto(GStrv) lines = read_kernel_file(memberships, NULL);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3); /* ID:CONTROLLERS:PATH */
        if (g_strv_length(parts) < 3)
            continue;
        /* The limits of all ancestor groups apply too. Inside a container, only the root folder of
         * the hierarchy may exist. */
        for (char *slash = strchr(parts[2], '\0'); slash; slash = strrchr(parts[2], '/')) {
            *slash = '\0';
            g_autofree char *folder = g_build_filename(root, parts[1], parts[2], NULL);
            least = fmin(least, limit_of(folder));
        }
    }
    return least;
}
