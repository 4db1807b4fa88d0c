/* What the files of the faulty oneDNN share. */
#pragma once

#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static inline bool has_fault(const char *name) {
    const char *fault = getenv("WRAPPER_FAULT");
    return fault && strcmp(fault, name) == 0;
}
