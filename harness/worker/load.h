#pragma once

#include "harness/worker/protocol.h"

/* Loads the oneDNN library, if there is one, and then the backend's module. Both stay loaded.
 * `files` gets the paths of the code under test, as a greeting has them. */
const qb_backend *load_backend(const setup *s, GString *files, GError **error);
