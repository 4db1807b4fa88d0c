#pragma once

#include "harness/worker/bench.h"

/* Returns how many bytes of the outcome to send. */
size_t do_job(worker_state *b, const job *j, outcome *o);
