/* Two threads execute one kernel at once, each on data of its own. */
#pragma once

#include "harness/worker/worker.h"

/* A step of a job: see worker.h. It does nothing where the backend cannot share a kernel. */
bool check_concurrency(worker_state *w);
