/* Makes the threading runtime of the code under test obey the worker's thread count and CPUs. */
#pragma once

#include "harness/worker/pinning.h"

/* A function that calls work(data) with TBB held to this many threads. Each of them calls
 * enter(data, its index) before it does any work. */
typedef void arena_runner(int threads, void (*enter)(void *data, int index),
                          void (*work)(void *data), void *data);

/* Both functions take a handle from dlopen(). They may execute the worker again from its start, in
 * another environment, and then do not return. */

/* If the code has brought LLVM's or Intel's OpenMP runtime, the worker takes that for its own. */
bool share_openmp(void *loaded, const pinning *p, GError **error);

/* For a TBB build of oneDNN. NULL if qbench cannot drive its TBB. */
arena_runner *load_arena_runner(void *library, const pinning *p, GError **error);

/* The path of the loaded file that holds a symbol. */
const char *file_of(const void *symbol);
