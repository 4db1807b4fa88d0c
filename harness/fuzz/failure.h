/* A failure that the fuzzer has found, and how it is shrunk. */
#pragma once

#include "harness/fuzz/target_pool.h"

/* A trial that went wrong. */
typedef struct {
    trial trial;
    status status;
    char *reason;
    qb_text impl;
    backend_info info; /* of its worker */
    /* Equal for failures that look alike. It consists of the driver, the implementation without its
     * ISA, and the symptom. */
    qb_text signature;
} failure;

failure *failure_new(const target_pool *pool, const trial *t, const outcome *o);
failure *failure_copy(const failure *fault);
void failure_free(failure *fault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(failure, failure_free)

/* Whether another outcome, of a problem of the same driver, is wrong with the same signature. */
bool failure_recurs(const failure *fault, const outcome *o);

/* Selects the implementation by name instead of by index, since its index changes with the problem
 * and the build. That is not possible after a crash in creation, which leaves no name. */
void failure_name_implementation(failure *fault);

/* Replaces the failure by the simplest one with the same signature that it can find, and adds the
 * work to `effort` (see effort_of()). Unless `base` is NULL, each step must pass there. After an
 * error, the failure is the simplest found so far. */
bool shrink(target_pool *pool, target_pool *base, failure **fault, int64_t *effort, GError **error);

/* In benchdnn_line.c. The command for benchdnn 3.x that runs a problem, from its canonical text.
 * Nothing if benchdnn cannot say it. */
void print_benchdnn_line(GString *out, const char *text, const setup *s);
