/* Finds oneDNN libraries, without loading any into this process. */
#pragma once

#include "harness/base/error.h"
#include "qbench/backend.h"

/* The paths of those that can be chosen by version: the ones known at build time, the newest first,
 * and then the ones fetched since. */
GStrv known_libraries(void);

/* As a worker reports it. */
char *library_version(const char *path, GError **error);

/* From an install prefix, a file or a version; from "" the default one. */
char *find_library(const char *choice, GError **error);

/* Of the contents of the files, one path a line. For one file it is what `xxhsum -H3` prints. */
qb_text hash_files(const char *paths);
