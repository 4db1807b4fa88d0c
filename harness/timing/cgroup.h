#pragma once

#include <glib.h>

/* The lines of one of the kernel's files; none if it is not there. */
GStrv kernel_lines(const char *folder, const char *name);

/* The least that `limit_of` gives for the folder of any cgroup that holds a process. `memberships`
 * is the path of its list of them, /proc/self/cgroup, and `root` is where they are mounted. */
double cgroup_least(const char *memberships, const char *root,
                    double (*limit_of)(const char *folder));
