/* Finds oneDNN libraries, without loading any into this process. */
#pragma once

#include "harness/base/error.h"
#include "qbench/backend.h"

/* The paths of the libraries that can be chosen by version: first those found at build time, newest
 * first, and then those fetched or installed since. */
GStrv known_libraries(void);

/* Starts a worker on the library, and returns the version that it reports. */
char *library_version(const char *path, GError **error);

/* The path of the library that `choice` names: an install prefix, a file, a version, or "" for the
 * default. */
char *find_library(const char *choice, GError **error);

/* A hash of the files' contents. `paths` has one path a line. For a single file, it is the hash
 * that `xxhsum -H3` prints. */
qb_text hash_files(const char *paths);
