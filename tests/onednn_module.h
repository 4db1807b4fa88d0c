/* For the test backends that wrap oneDNN's. */
#pragma once

#include "harness/base/paths.h"

#include <dlfcn.h>
#include <glib.h>

/* The path of the backend module for the oneDNN that is loaded, or NULL if none is. */
static inline char *loaded_onednn_module(void) {
    const int *(*version)(void); /* the major version is the first member of its result */
    *(void **)&version = dlsym(RTLD_DEFAULT, "dnnl_version");
    if (!version)
        return NULL;
    g_autofree char *name = g_strdup_printf("backend-onednn%d.so", *version());
    return installed_path(name);
}
