/* Finds oneDNN libraries, without loading any into this process. */
#pragma once

#include "harness/base/error.h"
#include "qbench/backend.h"

/* The paths of the libraries that can be chosen by version: first those found at build time, newest
 * first and OpenMP before other runtimes, and then those fetched or installed since. */
GStrv known_libraries(void);

/* Starts a worker on the library, and returns the version that it reports. A build for a thread
 * pool or for TBB has "-threadpool" or "-tbb" after that. */
char *library_version(const char *path, GError **error);

/* The path of the library that `choice` names: an install prefix, a file, a version, or "" for the
 * default. */
char *find_library(const char *choice, GError **error);

/* Whether the name is that of a library of PyTorch, TensorFlow or OpenVINO. */
bool is_framework_library(const char *path);

/* A hash of the files' contents. `paths` has one path a line. For a single file, it is the hash
 * that `xxhsum -H3` prints. */
qb_text hash_files(const char *paths);
