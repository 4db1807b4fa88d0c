/* The command that repeats a row. */
#pragma once

#include "harness/run/target.h"

/* `failed` is NULL, or says how it went wrong. `earlier` is NULL, or the problems that must run
 * first, ended by NULL. */
void print_repro(GString *out, const target *t, const job *j, const outcome *failed,
                 const char *const *earlier);

/* Those of the job's options that change what a row means, each after a space. */
void print_job_options(GString *out, const job *j);
