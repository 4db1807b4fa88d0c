#pragma once

#include "harness/worker/protocol.h"

/* The outcome of a job whose worker died with that wait status. */
void explain_crash(const progress *last, int wait_status, outcome *o);

void explain_timeout(const progress *last, double seconds, outcome *o);
