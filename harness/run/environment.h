/* The variables that a worker gets. Those of oneDNN and OpenMP change what is tested, so a worker
 * inherits only a few of them, which are then shown. */
#pragma once

#include "harness/run/target.h"

GStrv worker_environment(const target *t);

/* Those that reach the worker and may matter, as they would stand before a shell command. */
char *honoured_variables(const target *t);

/* Names on standard error those that are kept from it. */
void tell_ignored_variables(const target *t);
